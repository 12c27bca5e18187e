import { join } from "node:path";
import { crowd } from "../../support/crowd";
import { all, open, propsOf, sections } from "../../support/raycast";
import { cached, launchCommand, showToast } from "../../support/raycast-api";
import { end, eventually, read, ROOT, sandbox, sleep, write } from "../../support/sandbox";

async function openList(box, options = {}) {
  const view = await open("show-waiting-agents", box, options);
  const { root } = view;
  return {
    ...view,
    props: () => propsOf(root, "List")[0],
    item: (title) => all(root, "List.Item").find(({ props }) => props.title === title),
    expectSections: (expected) => eventually(() => expect(sections(root, "List")).toEqual(expected)),
    expectEmpty: (title) => eventually(() => expect(propsOf(root, "List.EmptyView")).toMatchObject([{ title }])),
  };
}

const CROWD = [
  ["Waiting", "older", "newer"],
  ["Idle", "done"],
  ["Running", "busy"],
];

test("it follows the companion, and the selection stays on its session", async () => {
  const box = sandbox();
  const { older, allowOlder } = await crowd(box);
  const list = await openList(box);
  await list.expectSections(CROWD);
  await list.select("older");

  await allowOlder();
  await list.expectSections([
    ["Waiting", "newer"],
    ["Idle", "done"],
    ["Running", "busy", "older"],
  ]);
  expect(list.selected()).toBe("older");
  await end(older.child);
  await eventually(() => expect(sections(list.root, "List").at(-1)).toEqual(["Recently Ended", "older"]));
  expect(list.selected()).toBe("older");
  expect([...cached]).toEqual([]);
});

test("moving the selection is not fed back to Raycast, and only the selected row has a detail pane", async () => {
  const box = sandbox();
  const { allowOlder, newer } = await crowd(box);
  const list = await openList(box);
  const asked = (from = 0) => [...new Set(list.frames.slice(from).map(({ props }) => props.selectedItemId))];
  for (const title of ["done", "busy", "newer"]) await list.select(title);
  await list.expectDetail("/srv/notes.md");
  expect(asked()).toEqual([undefined]);

  await allowOlder();
  await eventually(() => expect(list.props().selectedItemId).toBe(newer.id));
  await list.select("done");
  await eventually(() => expect(list.props().selectedItemId).toBeUndefined());
  const from = list.frames.length;
  await list.select("busy");
  expect([asked(from), list.selected()]).toEqual([[undefined], "busy"]);
});

test("it renders when a pause runs out, and neither each second nor for a snapshot that repeats", async () => {
  const box = sandbox();
  box.agent("a").status("busy");
  await box.serve();
  await box.ask("pause", { seconds: 60 });
  const list = await openList(box);
  await list.select("shop");
  await sleep(1500);
  const { length } = list.frames;
  await box.ask("markSeen", { session: "a" });
  await sleep(2500);
  expect(list.frames.length).toBe(length);

  const { now } = Date;
  const later = jest.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  expect(list.search("paused")).toHaveLength(1);
  await eventually(() => expect(list.search("paused")).toEqual([])).finally(() => later.mockRestore());
});

test("it opens at the row that it is given, and a row shows its agent, worktree, state and date", async () => {
  const box = sandbox();
  await crowd(box);
  const [cwd, gitdir] = [join(box.home, "hotfix"), join(box.home, "shop/.git/worktrees/hotfix")];
  write(join(cwd, ".git"), `gitdir: ${gitdir}\n`);
  write(join(gitdir, "HEAD"), "ref: refs/heads/fix-the-login-form\n");
  write(join(gitdir, "commondir"), "../..\n");
  const broken = box.agent("broken", { cwd });
  await broken.hook("UserPromptSubmit", { prompt: "broken" });
  await broken.hook("StopFailure", { error: "rate_limit" });
  const [, , { since }] = await box.expectRows([{}, {}, { reason: "failed", worktree: "hotfix" }, {}, {}]);

  const list = await openList(box, { launchContext: { session: broken.id } });
  await eventually(() => expect(list.selected()).toBe("broken"));
  expect(list.item("broken").props).toMatchObject({
    icon: { value: { source: "agent-claude.svg", tintColor: "Red" } },
    accessories: [{ text: "hotfix" }, { tag: { value: "Failed", color: "Red" } }, { date: new Date(since) }],
  });
  await list.choose("Toggle Details");
  const tag = { value: "Needs permission", color: "Orange" };
  await eventually(() => expect(list.item("older").props.accessories).toContainEqual({ tag }));
  const place = { text: "shop/hotfix (fix-the-login-…", tooltip: "shop/hotfix (fix-the-login-form)" };
  expect(list.item("broken").props.accessories).toContainEqual(place);
});

test("it can be filtered by state, project and agent, and searched by what is being asked", async () => {
  const box = sandbox();
  await crowd(box);
  await box.agent("guide", { cwd: "/srv/docs" }).hook("UserPromptSubmit");
  const list = await openList(box);
  expect(["notes.md", "write", "nothing of the kind"].map(list.search)).toEqual([["newer"], ["newer"], []]);
  expect(list.search("shop")).toHaveLength(4);
  const [filter] = propsOf(list.root, "List.Dropdown");
  filter.onChange("idle");
  await list.expectSections([["Idle", "done"]]);
  const choose = (name) =>
    filter.onChange(propsOf(list.root, "List.Dropdown.Item").find(({ title }) => title === name).value);
  choose("docs");
  await list.expectSections([["Running", "docs"]]);
  choose("Claude Code");
  await eventually(() => expect(list.search("")).toHaveLength(5));
  filter.onChange("stale");
  await list.expectSections([]);
  await list.expectEmpty("No session matches");
});

test("a session with no word for ten minutes stands apart", async () => {
  const box = sandbox();
  const state = JSON.parse(read(join(ROOT, "test/fixtures/state-1.json")));
  const [session] = state.sessions;
  const silent = { ...session, facts: { ...session.facts, process: undefined }, heardAt: Date.now() - 11 * 60_000 };
  write(box.paths.state, { ...state, sessions: [{ ...silent, witness: undefined }] });
  await box.serve();
  await (await openList(box)).expectSections([["Unconfirmed", "shop"]]);
});

test("the detail pane has the whole request, of which the row has only the start", async () => {
  const box = sandbox();
  await box.serve();
  const command = `echo ${"long ".repeat(100)}\nrm -rf build`;
  await box.agent("a").hook("PermissionRequest", { tool_name: "Bash", tool_input: { command } });
  await (await openList(box)).expectDetail(`\`\`\`shell\n${command}\n\`\`\``);
  expect(JSON.stringify(await box.snapshot())).not.toContain("rm -rf");
});

test("Enter jumps, and the other actions open, start, resume alerts, mark as seen and snooze", async () => {
  const box = sandbox();
  await crowd(box);
  const editor = { name: "Zed", path: "/Applications/Zed.app" };
  const list = await openList(box, { editor });
  await list.select("done");
  const [done, folder] = [list.item("done"), join(box.home, "shop")];
  expect(propsOf(done, "Action")[0].title).toBe("Jump to Session");
  expect(propsOf(done, "Action.Open")).toMatchObject([{ target: folder, application: editor }, { target: folder }]);

  await list.choose("Start Session Here");
  await list.choose("Mark as Seen");
  await box.ask("pause", { seconds: 60 });
  await list.select(await eventually(() => list.search("paused")[0] ?? Promise.reject()));
  await list.choose("Resume Alerts");
  list.search("");
  expect(launchCommand.mock.calls.flat()).toEqual([
    { name: "new-agent-session", type: "userInitiated", context: { folder, agent: "claude" } },
    { name: "agent-status", type: "background" },
  ]);
  expect((await box.snapshot()).pausedUntil).toBeUndefined();

  await list.select("older");
  await list.choose("Until Next Prompt");
  await box.expectRows([{ muted: true }, { muted: false }, { unseen: false }, {}]);
  await list.choose("End Snooze");
  await box.expectRows([{ muted: false }, {}, {}, {}]);
});

test("with the companion gone it shows no rows, can start it, and reconnects", async () => {
  const box = sandbox();
  const { companion } = await crowd(box);
  await box.beckon("setup", "--yes", "--no-service");
  const list = await openList(box);
  await end(companion);
  await list.expectEmpty("Beckon is not running.");
  await list.expectSections([]);

  await list.choose("Start Beckon");
  await eventually(() => expect(sections(list.root, "List").map(({ length }) => length - 1)).toEqual([2, 1, 1]));
  expect(showToast.mock.calls).toMatchObject([[{ style: "Animated" }], [{ title: "Beckon is running" }]]);
});

test("with no sessions it says what to do", async () => {
  const box = sandbox();
  await box.serve();
  await (await openList(box)).expectEmpty("No agent sessions");
});

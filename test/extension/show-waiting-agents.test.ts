import { join } from "node:path";
import { crowd } from "../support/crowd";
import { all, choose, open, propsOf, sections } from "../support/raycast";
import { cached, showToast } from "../support/raycast-api";
import { end, eventually, read, ROOT, sandbox, write } from "../support/sandbox";

async function openList(box) {
  const { root } = await open("show-waiting-agents", box);
  return {
    root,
    props: () => propsOf(root, "List")[0],
    item: (title) => all(root, "List.Item").find(({ props }) => props.title === title),
    expectSections: (expected) => eventually(() => expect(sections(root, "List")).toEqual(expected)),
    expectEmpty: (title) => eventually(() => expect(propsOf(root, "List.EmptyView")).toMatchObject([{ title }])),
    expectDetail: (markdown) =>
      eventually(() => expect(propsOf(root, "List.Item.Detail")).toMatchObject([{ markdown }])),
  };
}

const CROWD = [
  ["Waiting", "older", "newer"],
  ["Idle", "done"],
  ["Running", "busy"],
];

test("it follows the companion, and the selection stays on its session", async () => {
  const box = sandbox();
  const { older, newer, allowOlder } = await crowd(box);
  const list = await openList(box);
  await list.expectSections(CROWD);
  expect(list.props().selectedItemId).toBe(older.id);
  list.props().onSelectionChange(older.id);

  await allowOlder();
  await list.expectSections([
    ["Waiting", "newer"],
    ["Idle", "done"],
    ["Running", "busy", "older"],
  ]);
  expect(list.props().selectedItemId).toBe(older.id);
  await end(older.child);
  await eventually(() => expect(list.props().selectedItemId).toBe(newer.id));
  expect([...cached]).toEqual([]);
});

test("it can be filtered by state, and searched by what is being asked", async () => {
  const box = sandbox();
  await crowd(box);
  const list = await openList(box);
  expect(list.item("newer").props.keywords).toEqual(expect.arrayContaining(["shop", "Write", "notes.md"]));
  const [filter] = propsOf(list.root, "List.Dropdown");
  filter.onChange("idle");
  await list.expectSections([["Idle", "done"]]);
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
  await (await openList(box)).expectDetail(expect.stringContaining(`\`\`\`shell\n${command}\n\`\`\``));
  expect(JSON.stringify(await box.snapshot())).not.toContain("rm -rf");
});

test("Enter jumps, and the other actions copy, open, mark as seen and mute", async () => {
  const box = sandbox();
  await crowd(box);
  const list = await openList(box);
  const done = list.item("done");
  expect(propsOf(done, "Action")[0].title).toBe("Jump to Session");
  expect(propsOf(done, "Action.Open")).toMatchObject([{ target: join(box.home, "shop") }]);
  expect(propsOf(done, "Action.CopyToClipboard")).toMatchObject([
    { content: `cd '${box.root}/o'\\''neil é/shop' && claude --resume done` },
  ]);

  await choose(done, "Mark as Seen");
  await choose(list.item("older"), "Mute Until Next Prompt");
  await box.expectRows([{ muted: true }, { muted: false }, { unseen: false }, {}]);
  await eventually(() => choose(list.item("older"), "Unmute"));
  await box.expectRows([{ muted: false }, {}, {}, {}]);
});

test("with the companion gone it shows no rows, can start it, and reconnects", async () => {
  const box = sandbox();
  const { companion } = await crowd(box);
  const list = await openList(box);
  await end(companion);
  await list.expectEmpty("Beckon is not running.");
  await list.expectSections([]);

  await choose(list.root, "Start Beckon");
  expect(showToast.mock.calls).toMatchObject([[{ title: "Beckon is not installed." }]]);
  await box.beckon("setup", "--yes", "--no-service");
  await choose(list.root, "Start Beckon");
  await eventually(() => expect(sections(list.root, "List").map(({ length }) => length - 1)).toEqual([2, 1, 1]));
  expect(showToast).toHaveBeenCalledTimes(1);
});

test("with no sessions it says what to do", async () => {
  const box = sandbox();
  await box.serve();
  await (await openList(box)).expectEmpty("No agent sessions");
});

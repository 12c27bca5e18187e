import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { attended, crowd, relayOf } from "../../support/crowd";
import { withMod } from "../../support/mod";
import { open, outcomes, propsOf, sections, show, topActions } from "../../support/raycast";
import { cached, Clipboard, confirmAlert } from "../../support/raycast-api";
import { BASH, end, eventually, sandbox, write, writeProfile } from "../../support/sandbox";
import { letFilesAge } from "../changes/rig";

const HERE_AND_THERE = [
  ["here", false],
  ["on another machine", true],
];
const openList = (box, options = {}) => open("show-waiting-agents", box, options);
const pushFrom = async (view, title) => show((await view.action(title)).target);
const accessories = (list) => propsOf(list.root, "List.Item")[0].accessories;

/** The machine that Raycast runs on, and the one that has the sessions. */
async function machines(isRemote = false) {
  const box = sandbox();
  const home = isRemote ? sandbox() : box;
  await box.serve();
  if (isRemote) await box.beckon("remote", "add", "far", "--", ...relayOf(home));
  return { box, home };
}

function repository({ home, env }) {
  const folder = join(home, "shop");
  write(join(folder, "src/cart.ts"), "one\ntwo\n");
  const script = "git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm First";
  execFileSync("/bin/sh", ["-c", script], { cwd: folder, env: { ...env, PATH: process.env.PATH } });
  return folder;
}

async function atWork(isRemote = false) {
  const { box, home } = await machines(isRemote);
  const agent = await withMod(home);
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  agent.status("busy");
  await box.expectRows([{ state: "running", interruptible: true }]);
  return { box, agent, list: await openList(box) };
}

test.each(HERE_AND_THERE)("what a task changed %s is listed and shown, also once it has ended", async (_, isRemote) => {
  const { box, home } = await machines(isRemote);
  const folder = repository(home);
  await letFilesAge();
  const agent = home.agent("a");
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  const [{ id }] = await box.expectRows([{ state: "running" }]);
  await box.ask("diff", { session: id });
  write(join(folder, "src/cart.ts"), "one\n```\n![x](http://x)\x1b\n");
  write(join(folder, "*new*.png"), "\0");
  await agent.hook("Stop", { last_assistant_message: "Fixed." });
  await box.expectRows([{ changes: { files: 2, added: 2, removed: 1 } }]);

  const list = await openList(box, { editor: { name: "Zed" } });
  expect(accessories(list)).toContainEqual({ text: "2 files +2 −1" });
  await list.expectDetail(
    "Fixed.\n\n**Files changed**\n\n• &#42;new&#42;.png (added, not shown)  \n• src/cart.ts (+2 −1)",
  );
  await agent.hook("SessionEnd", { reason: "prompt_input_exit" });
  await end(agent.child);
  await list.expectDetail(/^## Exited[^]*Fix it\n\nFixed\.\n\n\*\*Files changed/);

  const view = await pushFrom(list, "Show Changes");
  expect(sections(view.root, "List")).toEqual([["Changes", "*new*.png", "cart.ts"]]);
  await view.expectDetail("### &#42;new&#42;.png\n\n*It is binary, or not UTF-8.*");
  await view.select("cart.ts");
  await view.expectDetail("````diff\n@@ -1,2 +1,3 @@\n one\n-two\n+```\n+![x](http://x)\\u{1b}\n````");
  expect(propsOf(view.root, "Action.Open")).toMatchObject(
    isRemote ? [] : [{ target: expect.stringMatching(/shop\/src\/cart\.ts$/) }],
  );
  await view.choose("Copy Diff");
  expect(Clipboard.copy.mock.calls).toEqual([[expect.stringMatching(/^diff --git[^]*\(http:\/\/x\).\n$/)]]);
  expect([...cached]).toEqual([]);
});

test("where a task's start is unknown, its changes are offered as uncommitted ones", async () => {
  const box = sandbox();
  write(join(repository(box), "src/cart.ts"), "three\n");
  box.agent("a").status("busy");
  await box.serve();
  const list = await openList(box);
  await list.expectDetail(/Uncommitted files[^]*cart\.ts[^]*did not see where this task began/);
  await (await pushFrom(list, "Show Uncommitted Changes")).expectDetail(/did not see where this task began[^]*\+three/);
});

test("a running session shows its latest words, its todo list and its steps as they come", async () => {
  const { box } = await machines();
  const agent = attended(box);
  await agent.hook("UserPromptSubmit", { prompt: "Add a discount" });
  const list = await openList(box);
  agent.record({ type: "assistant", message: { content: [{ type: "text", text: "I will rewrite it all." }] } });
  const todos = ["completed", "in_progress", "pending"].map((status, i) => ({ content: `Part *${i}*`, status }));
  for (const event of ["PreToolUse", "PostToolUse"])
    await agent.hook(event, { tool_name: "TodoWrite", tool_input: { todos }, tool_use_id: "1" });
  await agent.hook("PreToolUse", { ...BASH, tool_use_id: "2" });
  await list.expectDetail(
    /rewrite it all\.\n\n\*\*To do, 1 of 3 done\*\*\n\n✓ Part &#42;0[^]*▸ Part[^]*○ Part[^]*▸ Bash: npm test/,
  );
  expect(accessories(list)).toContainEqual(expect.objectContaining({ text: "1 of 3" }));
  await agent.hook("PostToolUseFailure", { ...BASH, tool_use_id: "2" });
  await list.expectDetail("✗ Bash: npm test");
});

test.each(HERE_AND_THERE)("a message %s is queued, edited, and given back when it is dropped", async (_, isRemote) => {
  const { box, agent, list } = await atWork(isRemote);
  await (await pushFrom(list, "Send Message")).submit({ text: "Then *test*" }, "Send When Finished");
  expect(outcomes()).toMatchObject([{ title: "To be sent when the turn has ended", message: "Fix it" }]);
  await list.expectDetail("**To be sent when the turn has ended.**\n\n> **Your message:** Then &#42;test&#42;");

  const form = await pushFrom(list, "Edit and Send");
  expect(propsOf(form.root, "Form.TextArea")).toMatchObject([{ defaultValue: "Then *test*" }]);
  await form.submit({ text: "Then lint" }, "Send When Finished");
  await list.expectDetail(/^(?![^]*test)[^]*Then lint/);

  await agent.hook("StopFailure", { error: "rate_limit" });
  agent.status("idle");
  await list.expectDetail("**Not delivered. The turn failed.**\n\n> **Your message:** Then lint");
  expect(accessories(list)[0].tag.value).toBe("Not Delivered");
  await list.choose("Take Back and Copy");
  await box.expectRows([expect.not.objectContaining({ dropped: 1 })]);
  expect([Clipboard.copy.mock.calls, agent.did()]).toEqual([[["Then lint"]], []]);
});

test("the text of a message whose session has ended comes back", async () => {
  const { agent, list } = await atWork();
  await (await pushFrom(list, "Send Message")).submit({ text: "Then lint" }, "Send When Finished");
  await end(agent.host);
  await list.expectDetail(/^## Died[^]*Not delivered\. The session ended first[^]*Then lint/);
  await eventually(() => expect(accessories(list)[0].tag?.value).toBe("Not Delivered"));
  await list.choose("Take Back and Copy");
  expect(Clipboard.copy.mock.calls).toEqual([["Then lint"]]);
  await list.expectDetail(/^(?![^]*Then lint)/);
});

test("if the turn ends while the form is open, the text is sent as a reply to it", async () => {
  const { box, agent, list } = await atWork();
  const form = await pushFrom(list, "Send Message");
  await agent.hook("Stop", { last_assistant_message: "Fixed it." });
  agent.status("idle");
  await box.expectRows([{ replyable: true }]);
  await eventually(() => expect(JSON.stringify(form.frames.at(-1))).toMatch(/Fixed it\..*The turn has ended/));
  const sent = form.submit({ text: "Then lint" }, "Send Reply");
  await eventually(() => expect(agent.did()).toEqual(['"Then lint"']));
  await agent.hook("UserPromptSubmit", { prompt: "Then lint" });
  await sent;
});

async function threeUnread() {
  const { box } = await machines();
  const agents = {};
  for (const name of ["third", "second", "first"]) {
    agents[name] = box.agent(name);
    await agents[name].hook("UserPromptSubmit", { prompt: name });
    await agents[name].hook("Stop", { last_assistant_message: `The ${name} reply.` });
  }
  await box.expectRows(["first", "second", "third"].map((title) => ({ title, unseen: true })));
  const unseen = async () => (await box.rows()).flatMap((row) => (row.unseen ? row.title : []));
  const expectUnseen = (titles) => eventually(async () => expect(await unseen()).toEqual(titles));
  return { ...agents, expectUnseen, list: await openList(box) };
}

test("Mark as Seen moves on to the next unread session, and the filter has those that are left", async () => {
  const { list, expectUnseen } = await threeUnread();
  await list.select("first");
  await list.choose("Mark as Seen");
  await expectUnseen(["second", "third"]);
  await list.expectDetail("The second reply.");
  await list.choose("Next Unread");
  await list.expectDetail("The third reply.");
  propsOf(list.root, "List.Dropdown")[0].onChange("unseen");
  await eventually(() => expect(sections(list.root, "List")).toEqual([["Idle", "second", "third"]]));
});

test("reading in full marks a reply as seen, which can be undone, but not one that comes later", async () => {
  const { list, second, expectUnseen } = await threeUnread();
  const view = await pushFrom(list, "Read in Full");
  await expectUnseen(["second", "third"]);
  await view.choose("Mark as Unseen");
  await view.action("Mark as Seen");
  await view.choose("Next Unread");
  await view.expectDetail("The second reply.");
  await expectUnseen(["first", "third"]);
  expect(list.selected()).toBe("second");

  await second.hook("UserPromptSubmit", { prompt: "More" });
  await second.hook("Stop", { last_assistant_message: "A later reply." });
  await view.expectDetail("A later reply.");
  await view.choose("Copy Reply");
  await expectUnseen(["second", "first", "third"]);
});

test("a turn that the agent began by itself is read below the reply that came before it", async () => {
  const { list, first, expectUnseen } = await threeUnread();
  await first.hook("UserPromptSubmit", { prompt: "<task-notification>The build has ended.</task-notification>" });
  await first.hook("Stop", { last_assistant_message: "Noted." });
  await list.select("first");
  await list.expectDetail("Noted.");
  const view = await pushFrom(list, "Read in Full");
  await expectUnseen(["second", "third"]);
  await view.expectDetail(/You:\*\* first\n\nThe first reply\.\n\n---\n\nNoted\./);
});

test("a project is silenced from its row, and unsilenced from the list, also when it has no session", async () => {
  const box = sandbox();
  await crowd(box);
  await box.ask("silence", { project: "far:blog" });
  const list = await openList(box);
  await list.choose("Silence shop");
  await list.action("Unsilence shop");
  await list.select("far:blog is silenced");
  await list.choose("Unsilence far:blog");
  await eventually(async () => expect((await box.snapshot()).silenced).toEqual(["shop"]));

  const empty = sandbox();
  await empty.serve();
  await empty.ask("silence", { project: "blog" });
  await (await openList(empty)).choose("Unsilence blog");
  expect((await empty.snapshot()).silenced ?? []).toEqual([]);
});

test("End Session asks first", async () => {
  const { box } = await machines();
  await withMod(box);
  const list = await openList(box);
  confirmAlert.mockResolvedValueOnce(false);
  await list.choose("End Session");
  expect([outcomes(), topActions(list).at(-1)]).toEqual([[], "End Session"]);
  await list.choose("End Session");
  await box.expectRows([]);
  expect(outcomes()).toMatchObject([{ title: "Ended" }]);
});

test("a worktree shows its state, and is removed after a confirmation once its session has ended", async () => {
  const box = sandbox();
  for (const name of ["claude", "osascript", "x-terminal-emulator"]) box.standIn(name);
  writeProfile(box);
  const folder = repository(box);
  await box.serve();
  await box.ask("new", { agent: "claude", folder, worktree: "fix", where: "terminal" });
  const cwd = `${folder}.worktrees/fix`;
  const agent = box.agent("a", { cwd });
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  await box.expectRows([{ id: agent.id, worktree: "fix" }]);
  const list = await openList(box);
  const state = expect.objectContaining({ title: "Worktree", text: "fix · no changes" });
  await eventually(() => expect(propsOf(list.root, "List.Item.Detail.Metadata.Label")).toContainEqual(state));
  expect(topActions(list)).not.toContain("Remove Worktree");

  await agent.hook("SessionEnd");
  confirmAlert.mockResolvedValueOnce(false);
  await list.choose("Remove Worktree");
  expect(existsSync(cwd)).toBe(true);
  await list.choose("Remove Worktree");
  expect([existsSync(cwd), outcomes()]).toMatchObject([false, [{ title: "Removed the worktree" }]]);
  await eventually(() => expect(topActions(list).filter((title) => /^(Resume|Remove)/.test(title))).toEqual([]));
});

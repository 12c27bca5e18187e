import { join } from "node:path";
import { attended, QUESTIONS, relayOf } from "../../support/crowd";
import { withMod } from "../../support/mod";
import { open, outcomes, propsOf, show, topActions } from "../../support/raycast";
import { cached, Clipboard, confirmAlert, pop, showHUD } from "../../support/raycast-api";
import { BASH, eventually, sandbox, write } from "../../support/sandbox";

const REPLY = `# Done\n\n${"It *all* works. ".repeat(100)}\n\n![x](http://x)\n\nShall I push?`;
const openList = (box) => open("show-waiting-agents", box);

async function finishTurn(agent, prompt, reply) {
  await agent.hook("UserPromptSubmit", { prompt });
  await agent.hook("Stop", { last_assistant_message: reply });
}

/** A replyable session that has finished a turn, on this machine or on one that it follows. */
async function finished(isRemote = false) {
  const box = sandbox();
  const home = isRemote ? sandbox() : box;
  await box.serve();
  if (isRemote) await box.beckon("remote", "add", "far", "--", ...relayOf(home));
  const agent = await withMod(home);
  await finishTurn(agent, "Fix *it*", REPLY);
  agent.status("idle");
  await box.expectRows([{ replyable: true, question: "Shall I push?" }]);
  const list = await openList(box);
  return { box, agent, list, replyForm: async () => show((await list.action("Reply")).target) };
}

async function startTurn(box, agent, prompt) {
  await agent.hook("UserPromptSubmit", { prompt });
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
}

test.each([
  ["here", false],
  ["on another machine", true],
])("a turn %s is read whole, copied, replied to once and interrupted", async (_, isRemote) => {
  const { box, agent, list, replyForm } = await finished(isRemote);
  await list.expectDetail(
    /^## Finished with a question\n\n> \*\*You:\*\* Fix &#42;it&#42;\n\n# Done\n[^]*!&#91;x[^]*push\?$/,
  );
  expect(propsOf(list.root, "List.Item")).toMatchObject([
    { accessories: [{ tag: { value: "Question", color: "Purple" } }, {}] },
  ]);
  expect(list.actions().slice(0, 2)).toMatchObject([{ title: "Jump to Session" }, { title: "Toggle Details" }]);
  await list.choose("Copy Reply");
  expect(Clipboard.copy.mock.calls).toEqual([[REPLY]]);

  const form = await replyForm();
  expect(propsOf(form.root, "Form.Description")[1].text).toMatch(/^….*works[^]*Shall I push\?$/);
  const sent = Promise.all([form.submit({ text: "Push" }), form.submit({ text: "Push" })]);
  await eventually(() => expect(agent.did()).toHaveLength(1));
  await startTurn(box, agent, "Push");
  await sent;
  expect([agent.did(), pop.mock.calls.length]).toEqual([['"Push"'], 1]);
  expect(outcomes().map(({ title }) => title)).toEqual(["Copied the reply", "Replied"]);

  await list.expectDetail("## Working\n\n> **You:** Push");
  const running = list.frames.map((frame) => JSON.stringify(frame)).filter((frame) => frame.includes("## Working"));
  expect(running.filter((frame) => /Shall I|You:\*\* Fix/.test(frame))).toEqual([]);
  confirmAlert.mockResolvedValueOnce(false);
  await list.choose("Interrupt");
  expect(agent.did()).toHaveLength(1);
  await list.press("ctrl+c");
  await eventually(() => expect(agent.did()).toEqual(['"Push"', "aborted"]));
  expect([...cached]).toEqual([]);
});

test("a reply to a turn that another has followed is refused, and the form then shows what there is to answer", async () => {
  const { box, agent, replyForm } = await finished();
  const form = await replyForm();
  const described = () =>
    propsOf(form.root, "Form.Description")
      .map(({ text }) => text)
      .join("\n");
  await eventually(() => expect(described()).toContain("works"));
  await finishTurn(agent, "Typed in the terminal", "Shall I drop the table?");
  await box.expectRows([{ question: "Shall I drop the table?", replyable: true }]);

  await form.submit({ text: "Yes" });
  expect(outcomes()).toMatchObject([{ style: "Failure", message: expect.stringContaining("a later turn") }]);
  await eventually(() => expect(described()).toMatch(/Shall I drop the table\?[^]*a later turn/));
  expect([agent.did(), pop.mock.calls]).toEqual([[], []]);

  const sent = form.submit({ text: "No" });
  await eventually(() => expect(agent.did()).toEqual(['"No"']));
  await startTurn(box, agent, "No");
  await sent;
  await outcomes()[0].primaryAction.onAction();
  expect(showHUD.mock.calls).toEqual([[expect.stringMatching(/^Could not reach/)]]);
});

test("a question is shown under the words that lead up to it", async () => {
  const box = sandbox();
  await box.serve();
  const agent = attended(box);
  agent.record({ type: "assistant", message: { content: [{ type: "text", text: "Red hides the errors." }] } });
  await agent.asks(QUESTIONS);
  const list = await openList(box);
  await list.expectDetail(/Red hides the errors[^]*Which colour\?/);
  const form = await show((await list.action("Answer")).target);
  await eventually(() => expect(JSON.stringify(propsOf(form.root, "Form.Description"))).toContain("Red hides"));
});

test("a running row shows its prompt and each tool at work, and says why it takes no reply or interrupt", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("UserPromptSubmit", { prompt: "Test it" });
  const list = await openList(box);
  await list.expectDetail("> **You:** Test it");
  await agent.hook("PreToolUse", { ...BASH, tool_use_id: "1" });
  await list.expectDetail(
    /Test it\n\n\*\*Last steps\*\*\n\n▸ Bash: npm test\n\n\*No reply can be sent.*mod is not connected/,
  );
  expect(topActions(list).filter((title) => /Reply|Message|Interrupt/.test(title))).toEqual([]);
});

test("a permission comes under what the agent said, and says why it cannot be answered", async () => {
  const box = sandbox();
  const lines = [
    { type: "user", message: { content: "Test it" } },
    { type: "assistant", message: { content: [{ type: "text", text: "I will run the tests." }] } },
  ];
  write(join(box.home, ".claude/projects/shop/a.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("UserPromptSubmit", { prompt: "Test it" });
  await agent.hook("PermissionRequest", BASH);
  await (
    await openList(box)
  ).expectDetail(/said:\*\* I will run the tests\.\n\n\*.*only in its terminal\.\*[^]*npm test/);
});

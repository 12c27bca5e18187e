import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { attended } from "../../support/crowd";
import { describeWith } from "../../support/needs";
import { open, propsOf, show } from "../../support/raycast";
import { illFormed } from "../../support/raycast-rules";
import { BECKON, eventually, sandbox } from "../../support/sandbox";

// The stand-in for Raycast fails each of these tests if an ill-formed string reaches it.

const HALF = "\ud83d";
const FAMILY = "👩\u200d👧";
const PERSIAN = "می\u200cخواهم";

const detailOf = (list, text) =>
  eventually(() => {
    const [{ markdown }] = propsOf(list.root, "List.Item.Detail");
    expect(markdown.includes(text)).toBe(true);
    return markdown;
  });

async function halvesEverywhere() {
  const box = sandbox();
  await box.serve();
  const asking = box.agent(`a${HALF}`, { cwd: `/srv/shop${HALF}` });
  await asking.hook("PermissionRequest", { tool_name: `Bash${HALF}`, tool_input: { [HALF]: `echo ${HALF}` } });
  const done = box.agent("b");
  await done.hook("UserPromptSubmit", { prompt: `Fix ${HALF}` });
  await done.hook("Stop", { last_assistant_message: `x${" ".repeat(1278)}😀 and more` });
  await box.expectRows([{ title: "shop\ufffd" }, { title: "Fix \ufffd", reply: "x…" }]);
  return box;
}

test("half an emoji in any field reaches neither the menu nor the list", async () => {
  const box = await halvesEverywhere();
  expect(propsOf((await open("agent-status", box)).root, "MenuBarExtra")).toMatchObject([{ title: "1 (1)" }]);
  await detailOf(await open("show-waiting-agents", box), "echo \ufffd");
});

describeWith(["jq"], "half an emoji", () => {
  test("is in nothing that the companion sends, so jq reads it all", async () => {
    const box = await halvesEverywhere();
    const [{ id, requests }] = await box.rows();
    const asked = [
      { method: "explain", params: { session: id } },
      { method: "getRequest", params: { request: requests[0].id } },
      { method: "focus", params: { session: HALF } },
      { method: "launchOptions" },
    ].map((request, id) => `${JSON.stringify({ type: "request", id, ...request })}\n`);
    const outputs = [
      await box.exec(BECKON, ["relay"], { input: asked.join("") }),
      await box.beckon("list", "--json"),
      await box.beckon("list", "--alfred"),
    ];
    const lines = outputs.flatMap(({ stdout }) => stdout.trim().split("\n"));
    expect([lines.length, illFormed(lines.map((line) => JSON.parse(line)))]).toEqual([7, []]);
    expect(await box.exec("jq", ["type"], { input: lines.join("\n") })).toMatchObject({ code: 0, stderr: "" });
  });
});

test("an emoji is not cut in half where a long request is", async () => {
  const box = sandbox();
  await box.serve();
  const content = `${"x".repeat(199_999)}😀`;
  await box.agent("a").hook("PermissionRequest", { tool_name: "Write", tool_input: { content } });
  await detailOf(await open("show-waiting-agents", box), "x\n```\n\n*2 more characters");
});

test("a title that is taken from a folder's name is cleaned, and the folder is not", async () => {
  const box = sandbox();
  const cwd = join(box.home, "sh\u202eop\x1b[2J\n");
  mkdirSync(cwd);
  await box.serve();
  const agent = box.agent("a", { cwd });
  await agent.hook("SessionStart");
  await box.expectRows([{ title: "sh op [2J", cwd }]);
  const list = await open("show-waiting-agents", box);
  await list.select("sh op [2J");
  expect(propsOf(list.root, "List.Item")).toMatchObject([{ subtitle: undefined }]);
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  await list.select("Fix it");
  expect(propsOf(list.root, "List.Item")).toMatchObject([{ subtitle: "sh op [2J" }]);
});

test("joiners stay in text that is only shown, and are spelled out in text that can be approved", async () => {
  const box = sandbox();
  await box.serve();
  const agent = attended(box);
  const words = `${FAMILY} ${PERSIAN}`;
  await agent.hook("UserPromptSubmit", { prompt: words });
  await agent.hook("Stop", { last_assistant_message: words });
  const list = await open("show-waiting-agents", box);
  await detailOf(list, words);
  expect((await box.beckon("focus", "a")).stdout).toContain(words);

  const questions = [{ question: words, options: [{ label: PERSIAN }] }];
  const question = await agent.asks({ tool_name: "AskUserQuestion", tool_input: { questions } });
  const form = await show((await list.action("Answer")).target);
  expect(propsOf(form.root, "Form.Description")).toMatchObject([{ text: words }]);
  await box.ask("answer", { request: question.id, decision: "deny" });

  await agent.asks({ tool_name: "Bash", tool_input: { command: `rm ${PERSIAN}` } });
  expect(await detailOf(list, "rm می\\u{200c}خواهم")).not.toContain("\u200c");
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { attended } from "../../support/crowd";
import { BASH, end, eventually, sandbox, write } from "../../support/sandbox";

const message = (type, content, more = {}) => ({ type, message: { role: type, content }, ...more });
const call = (id, { tool_name: name, tool_input: input }) =>
  message("assistant", [{ type: "tool_use", id, name, input }]);
const result = (id) => message("user", [{ type: "tool_result", tool_use_id: id, content: "output" }]);
const writeLines = (file, lines) => write(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

async function waiting() {
  const box = sandbox();
  const companion = await box.serve();
  const agent = attended(box);
  await agent.hook("PreToolUse", { ...BASH, tool_use_id: "1" });
  const asked = await agent.asks();
  agent.status("waiting");
  await eventually(async () =>
    expect((await box.ask("explain", { session: "a" })).evidence.at(-1).source).toBe("pid file"),
  );
  const transcript = (lines, name = "a") => writeLines(join(box.home, `.claude/projects/-shop/${name}.jsonl`), lines);
  return { box, companion, agent, transcript, ...asked };
}

test.each(["SIGTERM", "SIGKILL"])(
  "after %s a request gets its text back, and its answer reaches the hook",
  async (signal) => {
    const { box, companion, id, decision } = await waiting();
    await end(companion, signal);
    await box.serve();
    await box.expectRows([{ requests: [{ id, summary: "Bash: npm test", answerable: true }] }]);
    await box.ask("answer", { request: id, decision: "deny", message: "Not now" });
    expect(await decision).toEqual({ behavior: "deny", message: "Not now" });
  },
);

test.each([
  ["the pid file has moved on to another dialog", ({ agent }) => agent.status("waiting")],
  ["the transcript has its result", ({ transcript }) => transcript([call("1", BASH), result("1")])],
  [
    "a subagent may be asking too, which would hide that it was answered",
    ({ transcript }) => ["a", "a/subagents/agent-helper"].forEach((name) => transcript([call(name, BASH)], name)),
  ],
  ["no witness says that it is still open", ({ agent }) => rmSync(agent.pidFile)],
])("a request is not offered again if %s", async (_, meanwhile) => {
  const { box, companion, id, decision, ...rest } = await waiting();
  await end(companion);
  meanwhile(rest);
  await box.serve();
  expect(await decision).toBeUndefined();
  await expect(box.ask("answer", { request: id, decision: "allow" })).rejects.toMatchObject({
    code: expect.stringMatching(/too-late|unanswerable/),
  });
});

test("a hook stops waiting for a companion once Beckon is uninstalled", async () => {
  const { box, companion, decision } = await waiting();
  await end(companion);
  rmSync(join(box.root, "hook"));
  expect(await decision).toBeUndefined();
});

test("a subagent's request, which has no hook, gets its text back from the transcript", async () => {
  const { box, companion, agent, transcript } = await waiting();
  const read = { tool_name: "Read", tool_input: { file_path: "/srv/notes.md" } };
  for (const event of ["PreToolUse", "PermissionRequest"])
    await agent.hook(event, { ...read, agent_id: "helper", tool_use_id: "2" });
  const [{ requests }] = await box.expectRows([{ requests: [{}, {}] }]);
  await end(companion);
  transcript([call("1", BASH)]);
  transcript([call("2", read)], "a/subagents/agent-helper");
  await box.serve();
  await box.expectRows([{ requests: [{ summary: "Bash: npm test" }, { summary: "Read: /srv/notes.md" }] }]);
  expect((await box.ask("getRequest", { request: requests[1].id })).cannotAnswer).toContain("A subagent is asking");
});

test("the last exchange is read again from the end of each agent's transcript", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const [prompt, reply, chat] = ["Fix it", "I found **two** ways.\n\nWhich one?", join(box.home, "chat.jsonl")];
  await box.agent("a").hook("Stop", { last_assistant_message: reply });
  await box.hook("BeforeAgent", { session_id: "g", transcript_path: chat, prompt }, {}, "gemini");
  await box.hook("AfterAgent", { session_id: "g", transcript_path: chat, prompt_response: reply }, {}, "gemini");
  await box.expectRows([{ unseen: true }, { unseen: true }]);
  await end(companion);

  writeLines(join(box.home, ".claude/projects/-shop/a.jsonl"), [
    message("user", "x".repeat(3_000_000)),
    message("user", prompt),
    message("assistant", [{ type: "text", text: "Let me look." }]),
    ...[call("1", BASH), result("1")],
    message("assistant", [{ type: "text", text: reply }]),
    message("assistant", [{ type: "text", text: "A subagent's words" }], { isSidechain: true }),
    message("user", "<command-name>/model</command-name>"),
    message("user", "A reminder", { isMeta: true }),
  ]);
  writeLines(chat, [
    { type: "user", content: [{ text: prompt }] },
    { type: "user", content: [{ functionResponse: {} }] },
    { type: "gemini", content: reply },
    { $set: { lastUpdated: "" } },
  ]);
  await box.serve();
  const row = { reply: "I found two ways. Which one?", question: "Which one?" };
  for (const { id: session } of await box.expectRows([row, row]))
    expect(await box.ask("show", { session })).toMatchObject({ prompt, reply });
});

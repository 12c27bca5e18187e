import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { CUT_FIELD, CUT_TEXT } from "../../../companion/agents/kit/partial";
import { parseStart } from "../../../companion/server/json-text";
import { hookScript } from "../../../companion/setup/hook-script";
import { QUESTIONS, RULE } from "../../support/calls";
import { attended } from "../../support/crowd";
import { BASH, QUIET, read, ROOT, sandbox, write } from "../../support/sandbox";

const LONG = 'a "line" of é€\n'.repeat(60_000);
const MAC_SOCKET_BYTES = 8192;
/** Jest runs these hooks, and its command line may pass for that of a headless agent. */
const WITH_HEADLESS = { config: { ...QUIET, list: { headless: true } } };

/** Runs the hook script with its own 0.3 s. It looks for the socket beside itself. */
function fire(box, folder, [agent, event, payload]) {
  write(join(folder, "hook"), hookScript(read(join(ROOT, "assets/hook.sh"))));
  const input = JSON.stringify({ session_id: "a", ...payload });
  return box.exec("/bin/sh", [join(folder, "hook"), agent, event], { input, env: { CLAUDE_CODE_ENTRYPOINT: "cli" } });
}

async function duringStall(box, companion, ...hooks) {
  companion.kill("SIGSTOP");
  for (const hook of hooks) expect(await fire(box, box.paths.home, hook)).toMatchObject({ code: 0, stdout: "" });
  companion.kill("SIGCONT");
}

/** As a stall, but only as much of each request gets through as a socket on macOS holds. */
async function duringMacStall(box, companion, ...hooks) {
  const requests = [];
  for (const hook of hooks) {
    const recorder = createServer().listen(join(box.bin, "beckon.sock"));
    const recorded = once(recorder, "connection").then(([socket]) => buffer(socket));
    await fire(box, box.bin, hook);
    requests.push((await recorded).subarray(0, MAC_SOCKET_BYTES));
    await once(recorder.close(), "close");
  }
  companion.kill("SIGSTOP");
  for (const request of requests) {
    const socket = connect(box.paths.socket);
    await new Promise((resolve) => socket.write(request, resolve));
    socket.destroy();
  }
  companion.kill("SIGCONT");
}

describe.each([
  ["this system's socket", duringStall],
  ["the 8 kB of a Mac's socket", duringMacStall],
])("a large hook during a stall, through %s", (_, stall) => {
  test("opens Gemini CLI's edit, and the hooks after it keep their order", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const call = { tool_name: "write_file", tool_input: { file_path: "/srv/big.txt", content: LONG } };
    const details = { type: "edit", filePath: "/srv/big.txt", fileDiff: LONG, newContent: LONG };
    const dialog = ["gemini", "Notification", { notification_type: "ToolPermission", details }];
    await stall(box, companion, ["gemini", "BeforeAgent", { prompt: LONG }], ["gemini", "BeforeTool", call], dialog);
    await box.expectRows([{ id: "gemini:a", state: "waiting", requests: [{ summary: "Edit: /srv/big.txt" }] }]);

    await stall(box, companion, ["gemini", "AfterTool", call]);
    await box.expectRows([{ state: "running", requests: [] }]);

    await stall(box, companion, dialog, ["gemini", "AfterAgent", { prompt_response: "Done." }]);
    await box.expectRows([{ state: "idle", reason: "finished", requests: [] }]);
  });

  test("opens Qwen Code's edit, and says that only its start is shown", async () => {
    const box = sandbox(WITH_HEADLESS);
    const companion = await box.serve();
    const call = { tool_name: "write_file", tool_input: { file_path: "/srv/big.txt", content: LONG } };
    await stall(box, companion, ["qwen", "UserPromptSubmit", { prompt: LONG }], ["qwen", "PermissionRequest", call]);
    await box.hook("Notification", { session_id: "a", notification_type: "permission_prompt" }, {}, "qwen");
    const [{ requests }] = await box.expectRows([{ requests: [{ summary: "write_file: /srv/big.txt" }] }]);
    expect(await box.ask("getRequest", { request: requests[0].id })).toMatchObject({ incomplete: true });

    await stall(box, companion, ["qwen", "PreToolUse", call]);
    await box.expectRows([{ state: "running", requests: [] }]);
  });

  test("starts Copilot CLI's turn, and gives no row to a subagent whose mark was cut off", async () => {
    const box = sandbox(WITH_HEADLESS);
    const companion = await box.serve();
    write(join(box.home, ".copilot/session-state/a/inuse.1.lock"), "");
    await stall(
      box,
      companion,
      ["copilot", "postToolUse", { sessionId: "helper", toolResult: LONG, agentId: "helper" }],
      ["copilot", "userPromptSubmitted", { sessionId: "a", prompt: LONG }],
    );
    await box.expectRows([{ id: "copilot:a", state: "running" }]);
  });

  test("opens a request that Beckon does not answer, and closes only its own", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const call = { tool_name: "Write", tool_input: { file_path: "/srv/big.txt", content: LONG } };
    await box.hook("PreToolUse", { session_id: "a", ...call, tool_use_id: "1" });
    await stall(box, companion, ["claude", "PermissionRequest", call]);
    const [{ requests }] = await box.expectRows([{ state: "waiting", requests: [{ answerable: false }] }]);
    expect(await box.ask("getRequest", { request: requests[0].id })).toMatchObject({
      incomplete: true,
      cannotAnswer: expect.stringContaining("Only the start"),
      parts: [{ text: "/srv/big.txt" }, { text: expect.stringMatching(/^a "line" of é€\n.*\(cut short\)$/s) }],
    });

    await box.hook("PermissionRequest", { session_id: "a", ...BASH });
    await stall(box, companion, ["claude", "PostToolUse", { ...call, tool_use_id: "1" }]);
    await box.expectRows([{ requests: [{ summary: "Bash: npm test" }] }]);
  });
});

test("wherever a payload is cut, each field that is read is whole or marked as cut", () => {
  const input = { file_path: "/srv/é.txt", lines: [10, 200], content: '"€\\\u0001'.repeat(300) };
  const bytes = Buffer.from(JSON.stringify({ session_id: "abc", tool_input: input, tool_use_id: "toolu_1" }));
  for (let length = '{"session_id":"abc",'.length; length < bytes.length; length++) {
    const { tool_input: { file_path, lines = [], content = "", ...rest } = {}, ...ids } = parseStart(
      bytes.subarray(0, length),
    );
    expect([ids.session_id, ids.tool_use_id, ids[CUT_FIELD]]).toEqual(["abc", undefined, true]);
    expect([undefined, input.file_path]).toContain(file_path);
    expect(lines).toEqual(input.lines.slice(0, lines.length));
    if (content && content !== input.content)
      expect([content.endsWith(CUT_TEXT), rest[CUT_FIELD]]).toEqual([true, true]);
    expect(input.content.startsWith(content.replace(CUT_TEXT, ""))).toBe(true);
  }
});

test("a hook beyond a limit is read from its start, and a list beyond one keeps its first items", async () => {
  const box = sandbox();
  await box.serve();
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  async function detailOf(id, payload) {
    // A hook that was held would never return.
    await attended(box, id).hook("PermissionRequest", payload);
    const { requests } = (await box.rows()).find(({ agentSessionId }) => agentSessionId === id);
    return box.ask("getRequest", { request: requests[0].id });
  }
  const withheld = { answerable: false, incomplete: true };

  const wide = Object.fromEntries(many(60_000, (i) => [`key${i}`, i]));
  expect(await detailOf("wide", { tool_name: "Wide", tool_input: wide })).toMatchObject({ tool: "Wide", ...withheld });

  const questions = many(301, (i) => ({ question: `Question ${i}` }));
  const form = await detailOf("form", { ...QUESTIONS, tool_input: { questions } });
  expect([form, form.parts.length, form.parts[299].text]).toMatchObject([withheld, 300, "Question 299"]);

  const options = many(301, (i) => `Option ${i}`);
  const menu = await detailOf("menu", { ...QUESTIONS, tool_input: { questions: [{ question: "Which?", options }] } });
  expect(menu).toMatchObject({ ...withheld, parts: [{ text: expect.stringMatching(/Option 299$/) }] });

  const { id } = await attended(box, "rules").asks({ ...BASH, permission_suggestions: many(301, () => RULE) });
  expect((await box.ask("getRequest", { request: id })).offer.decisions).toEqual(["allow", "deny"]);
});

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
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
    const dialog = [
      "gemini",
      "Notification",
      { notification_type: "ToolPermission", message: "Confirm Write", details },
    ];
    await stall(box, companion, ["gemini", "BeforeAgent", { prompt: LONG }], ["gemini", "BeforeTool", call], dialog);
    await box.expectRows([{ id: "gemini:a", state: "waiting", requests: [{ summary: "Confirm Write" }] }]);

    await stall(box, companion, ["gemini", "AfterTool", call]);
    await box.expectRows([{ state: "running", requests: [] }]);

    await stall(box, companion, dialog, ["gemini", "AfterAgent", { prompt_response: "Done." }]);
    await box.expectRows([{ state: "idle", reason: "finished", requests: [] }]);
  });

  test("opens Qwen Code's edit, and says that it is not shown whole", async () => {
    const box = sandbox(WITH_HEADLESS);
    const companion = await box.serve();
    const call = { tool_name: "write_file", tool_input: { file_path: "/srv/big.txt", content: LONG } };
    await stall(box, companion, ["qwen", "UserPromptSubmit", { prompt: LONG }], ["qwen", "PermissionRequest", call]);
    await box.hook("Notification", { session_id: "a", notification_type: "permission_prompt" }, {}, "qwen");
    const [{ requests }] = await box.expectRows([{ requests: [{ summary: "write_file" }] }]);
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

  test("opens Codex's patch, which its completion closes", async () => {
    const box = sandbox(WITH_HEADLESS);
    const companion = await box.serve();
    const call = { turn_id: "1", tool_name: "apply_patch", tool_input: { command: `*** Add File: a\n${LONG}` } };
    const withId = { ...call, tool_use_id: "1" };
    await stall(box, companion, ["codex", "PreToolUse", withId], ["codex", "PermissionRequest", call]);
    await box.expectRows([{ id: "codex:a", state: "waiting", requests: [{ answerable: false }] }]);

    await box.hook("PostToolUse", { session_id: "a", ...withId }, {}, "codex");
    await box.expectRows([{ state: "running", requests: [] }]);
  });

  test("opens Claude Code's request, which Beckon does not answer, and closes only its own", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const call = { tool_name: "Write", tool_input: { file_path: "/srv/big.txt", content: LONG } };
    await box.hook("PreToolUse", { session_id: "a", ...call, tool_use_id: "1" });
    await stall(box, companion, ["claude", "PermissionRequest", call]);
    const [{ requests }] = await box.expectRows([{ state: "waiting", requests: [{ answerable: false }] }]);
    expect(await box.ask("getRequest", { request: requests[0].id })).toMatchObject({
      incomplete: true,
      cannotAnswer: expect.stringContaining("only part of this request"),
      summary: "Write",
      parts: [],
    });

    const small = { tool_name: "Write", tool_input: { file_path: "/srv/small.txt", content: "a" } };
    await box.hook("PermissionRequest", { session_id: "a", ...small });
    await box.expectRows([{ requests: [{}, {}] }]);
    await stall(box, companion, ["claude", "PostToolUse", { ...call, tool_use_id: "1" }]);
    await box.expectRows([{ requests: [{ summary: "Write: /srv/small.txt" }] }]);
  });
});

test("a hook beyond a limit is a bare wait, and a list beyond one keeps its first items", async () => {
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

  const deep = JSON.parse("[".repeat(200) + "]".repeat(200));
  const nested = await detailOf("deep", { tool_name: "Deep", tool_input: { deep }, permission_suggestions: [] });
  expect(nested).toMatchObject({ tool: "Deep", parts: [], ...withheld });

  const questions = many(301, (i) => ({ question: `Question ${i}` }));
  const form = await detailOf("form", { ...QUESTIONS, tool_input: { questions } });
  expect([form, form.parts.length, form.parts[299].text]).toMatchObject([withheld, 300, "Question 299"]);

  const options = many(301, (i) => `Option ${i}`);
  const menu = await detailOf("menu", { ...QUESTIONS, tool_input: { questions: [{ question: "Which?", options }] } });
  expect(menu).toMatchObject({ ...withheld, parts: [{ text: expect.stringMatching(/Option 299$/) }] });

  const { id } = await attended(box, "rules").asks({ ...BASH, permission_suggestions: many(301, () => RULE) });
  expect((await box.ask("getRequest", { request: id })).offer.decisions).toEqual(["allow", "deny"]);
});

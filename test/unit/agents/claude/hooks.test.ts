import { describeCall } from "../../../../companion/agents/claude/tools";
import { wasWrittenBy } from "../../../../companion/agents/claude/pid-file";
import { STALE_MS } from "../../../../companion/sessions/judge";
import { BRISK } from "../../../support/replay";
import { startClaude } from "./replay";

const BASH = { tool_name: "Bash", tool_input: { command: "npm test" } };

/** One second passes after each step, unless a step says otherwise. */
async function scenario(config = BRISK) {
  const run = await startClaude(config);
  let t = 1_800_000_000_000;
  const pass = (ms = 1000) => run.runTo((t += ms));
  return {
    ...run,
    pass,
    now: () => t,
    states: () => run.ledger.rows().map(({ state, reason, requests }) => `${state} ${reason} ${requests.length}`),
    async hook(event, payload = {}, env = {}, ms = 1000) {
      await run.hook(t, event, { session_id: "a", ...payload }, { CLAUDE_PID: "10", ...env });
      await pass(ms);
    },
    async file(fields, ms = 1000) {
      await run.pidFile(t, fields.pid ?? 10, { pid: 10, sessionId: "a", statusUpdatedAt: t, ...fields });
      await pass(ms);
    },
  };
}

test("one completion closes one of two identical requests, though it is reported twice", async () => {
  const s = await scenario();
  for (const id of ["1", "2"]) {
    await s.hook("PreToolUse", { ...BASH, tool_use_id: id });
    await s.hook("PermissionRequest", BASH);
  }
  await s.hook("PostToolUse", { ...BASH, tool_use_id: "1" });
  await s.hook("PostToolUse", { ...BASH, tool_use_id: "1" });
  expect(s.states()).toEqual(["waiting permission 1"]);
});

test("a subagent's completion does not close the main agent's identical request", async () => {
  const s = await scenario();
  await s.hook("PermissionRequest", BASH);
  await s.hook("PostToolUse", { ...BASH, tool_use_id: "9", agent_id: "helper" });
  expect(s.states()).toEqual(["waiting permission 1"]);
});

test("a prompt's hook that arrives after its turn is over starts nothing, and the next one does", async () => {
  const s = await scenario();
  await s.file({ status: "idle" });
  const promptedAt = s.now();
  await s.file({ status: "busy", promptedAt }, 70);
  await s.file({ status: "idle", promptedAt }, 5);
  await s.hook("UserPromptSubmit", { prompt: "Blocked", prompt_id: "1" }, {}, 100);
  expect(s.states()).toEqual(["idle interrupted 0"]);
  await s.hook("UserPromptSubmit", { prompt: "Go", prompt_id: "2" }, {}, 100);
  expect(s.states()).toEqual(["running working 0"]);
});

test("a request that arrives after its own completion opens nothing", async () => {
  const s = await scenario();
  await s.hook("PostToolUse", { ...BASH, tool_use_id: "1" }, {}, 50);
  await s.hook("PermissionRequest", BASH);
  expect(s.states()).toEqual(["running working 0"]);
});

test("a request that arrives after the pid file has shown its dialog come and go opens nothing", async () => {
  const s = await scenario();
  await s.file({ status: "waiting", waitingFor: "permission prompt" }, 100);
  await s.file({ status: "busy" }, 50);
  await s.hook("PermissionRequest", BASH);
  expect(s.states()).toEqual(["running working 0"]);
  expect(s.alerts).toEqual([]);
});

test("a subagent's request that another hook allows, with no dialog, is no wait", async () => {
  const s = await scenario();
  await s.file({ status: "busy" });
  await s.hook("PermissionRequest", { ...BASH, agent_id: "helper" }, {}, 9000);
  expect(s.states()).toEqual(["running working 0"]);
  expect(s.alerts).toEqual([]);
});

test("the same command asked again is a new request", async () => {
  const s = await scenario();
  await s.hook("PermissionRequest", BASH);
  const [first] = s.ledger.rows()[0].requests;
  await s.file({ status: "busy" });
  await s.hook("PermissionRequest", BASH);
  await s.file({ status: "waiting" });
  expect(s.ledger.rows()[0].requests).toEqual([{ ...first, id: expect.not.stringMatching(first.id) }]);
});

test("idle_prompt stands in for a missed Stop, without an alert", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit");
  await s.hook("Notification", { notification_type: "idle_prompt" });
  expect(s.states()).toEqual(["idle ready 0"]);
  expect(s.alerts).toEqual([]);
});

test("idle_prompt does not end a turn that a subagent carries on", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit");
  await s.hook("Stop", { background_tasks: [{ type: "subagent", status: "running" }] });
  await s.hook("Notification", { notification_type: "idle_prompt" });
  expect(s.states()).toEqual(["running working 0"]);
});

test("agent_needs_input is a question", async () => {
  const s = await scenario();
  await s.file({ status: "busy" });
  await s.hook("Notification", { notification_type: "agent_needs_input", message: "Pick one" });
  expect(s.states()).toEqual(["waiting question 1"]);
});

test("a helper's API error on an idle session is not a failed turn", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit", { prompt_id: "1" });
  await s.hook("Stop", { prompt_id: "1" });
  await s.hook("StopFailure", { prompt_id: "2" });
  expect(s.alerts.map(({ kind }) => kind)).toEqual(["finished"]);
  expect(s.states()).toEqual(["idle finished 0"]);
});

test("a compaction that fails, and so never reports its end, goes back to rest with no alert", async () => {
  const s = await scenario();
  await s.file({ status: "idle" });
  await s.hook("PreCompact", { trigger: "manual" });
  await s.file({ status: "busy" });
  expect(s.states()).toEqual(["running working 0"]);
  await s.file({ status: "idle" });
  expect([s.states(), s.alerts]).toEqual([["idle ready 0"], []]);
});

test("automatic compaction leaves a turn running", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit");
  await s.hook("PreCompact", { trigger: "auto" });
  await s.hook("SessionStart", { source: "compact" });
  await s.hook("PostCompact");
  expect(s.states()).toEqual(["running working 0"]);
});

test.each([
  ["sandbox request", "permission"],
  ["worker request", "permission"],
  ["goal proposal", "plan"],
])("a wait for a %s has the reason %s", async (waitingFor, reason) => {
  const s = await scenario();
  await s.file({ status: "waiting", waitingFor });
  expect(s.states()).toEqual([`waiting ${reason} 0`]);
});

test("an unknown waitingFor is a wait, and never goes stale", async () => {
  const s = await scenario();
  await s.file({ status: "waiting", waitingFor: "something new" }, 2 * STALE_MS);
  expect(s.states()).toEqual(["waiting other 0"]);
});

test("a menu opened during a turn is no wait, and the turn can finish behind it", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit");
  await s.file({ status: "busy" });
  await s.file({ status: "waiting", waitingFor: "dialog open" });
  expect(s.states()).toEqual(["running working 0"]);
  await s.hook("Stop");
  expect(s.states()).toEqual(["idle finished 0"]);
});

test.each([undefined, "something new"])("with a pid file whose status is %s, hooks decide", async (status) => {
  const s = await scenario();
  await s.file({ status });
  await s.hook("UserPromptSubmit", {}, {}, 60_000);
  expect(s.states()).toEqual(["running working 0"]);
});

test("a late hook, or a pid file that lags, does not bring back a cleared conversation", async () => {
  const s = await scenario();
  await s.file({ status: "idle" });
  await s.hook("SessionStart", { session_id: "b", source: "clear" });
  await s.hook("PostToolUse", BASH);
  await s.file({ status: "busy" });
  expect(s.ledger.rows().map(({ id }) => id)).toEqual(["claude:b"]);
  await s.hook("SessionStart", { source: "resume" });
  expect(s.ledger.rows().map(({ id }) => id)).toEqual(["claude:a"]);
});

test("one conversation open in two terminals has two rows", async () => {
  const s = await scenario();
  await s.file({ status: "waiting", waitingFor: "permission prompt" });
  await s.file({ pid: 11, status: "idle" });
  expect(s.states()).toEqual(["waiting permission 0", "idle ready 0"]);
});

test("a version that gives hooks no pid is matched to its pid file by session", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit", {}, { CLAUDE_PID: undefined });
  await s.file({});
  expect(s.ledger.all().map(({ facts }) => facts.process.pid)).toEqual([10]);
});

test("headless runs are listed when the setting asks for them", async () => {
  const s = await scenario({ ...BRISK, "list.headless": true });
  await s.hook("UserPromptSubmit", {}, { CLAUDE_CODE_ENTRYPOINT: "sdk-cli", CLAUDE_CODE_SESSION_ATTENDED: "0" });
  expect(s.states()).toEqual(["running working 0"]);
});

test("Cursor's payloads make no row", async () => {
  const s = await scenario();
  await s.hook("Stop", { cursor_version: "2.0" });
  expect(s.states()).toEqual([]);
});

test("any session id gives a valid row id and a resume command that keeps it one word", async () => {
  const s = await scenario();
  await s.hook("SessionStart", { session_id: "a b; rm", cwd: "/it's here" }, { CLAUDE_CONFIG_DIR: "/work dir" });
  expect(s.ledger.rows()[0]).toMatchObject({
    id: expect.stringMatching(/^claude:[0-9a-f]{32}$/),
    resumeCommand: `cd '/it'\\''s here' && CLAUDE_CONFIG_DIR='/work dir' claude --resume 'a b; rm'`,
  });
});

test.each([
  ["the same tick on Linux", { procStart: "5" }, { startTicks: "5" }, true],
  ["another tick on Linux", { procStart: "5" }, { startTicks: "6" }, false],
  ["a start before the file on macOS", { startedAt: 90_000 }, { startedAt: 89_000 }, true],
  ["a start after the file on macOS", { startedAt: 90_000 }, { startedAt: 99_000 }, false],
  ["a container's file on macOS", { startedAt: 90_000, pidDomain: "linux:x" }, { startedAt: 1 }, false],
])("a pid file's writer: %s", async (_, file, process, expected) => {
  expect(wasWrittenBy(file, process)).toBe(expected);
});

test("a request is described whole: an edit as a diff, and every other field too", async () => {
  const tool_input = { file_path: "/a.ts", old_string: "one\ntwo", new_string: "three", replace_all: true };
  expect(describeCall({ tool_name: "Edit", tool_input })).toEqual({
    kind: "permission",
    summary: "Edit: /a.ts",
    tool: "Edit",
    writes: { file: "/a.ts", content: "three", replaces: { passage: "one\ntwo", everywhere: true } },
    parts: [
      { label: "File path", format: "text", text: "/a.ts", role: "path" },
      { label: "Replace all", format: "json", text: "true" },
      { label: "Change", format: "diff", text: "-one\n-two\n+three", role: "change" },
    ],
  });
});

describe("a session that goes on by itself", () => {
  const MONITOR = { background_tasks: [{ type: "monitor", status: "running", description: "CI" }] };
  let turns = 0;
  async function turn(s, prompt, end = "Stop") {
    const prompt_id = `${++turns}`;
    await s.hook("UserPromptSubmit", { prompt, prompt_id });
    await s.hook(end, { ...MONITOR, prompt_id });
  }
  const tick = (s, end) => turn(s, "<task-notification>", end);

  test("a tick undoes neither a mute nor a look, and a typed prompt undoes both", async () => {
    const s = await scenario();
    await turn(s, "Watch CI");
    s.feed.annotate("claude:a", { isViewed: true, isMuted: true });
    await tick(s);
    expect(s.ledger.rows()).toMatchObject([{ muted: true, unseen: false, note: "waiting for its monitor “CI”" }]);
    await turn(s, "And now?");
    expect(s.ledger.rows()).toMatchObject([{ muted: false, unseen: true }]);
  });

  test("a prompt that is typed just as a scheduled one is due is the user's, also if the pid file says so late", async () => {
    const s = await scenario();
    const session_crons = [{ next_fire_at: s.now() + 3000 }];
    async function scheduledTurn(prompt_id, isTyped) {
      const promptedAt = isTyped ? s.now() : undefined;
      await s.hook("UserPromptSubmit", { prompt: "Go", prompt_id }, {}, 100);
      await s.file({ status: "busy", promptedAt });
      await s.hook("Stop", { session_crons, prompt_id }, {}, 50);
      await s.file({ status: "idle", promptedAt }, 3000);
      return s.alerts.length;
    }
    expect(await scheduledTurn("1", true)).toBe(1);
    expect(await scheduledTurn("2", false)).toBe(1);
    expect(await scheduledTurn("3", true)).toBe(2);
  });

  test("a tick that fails alerts", async () => {
    const s = await scenario();
    await turn(s, "Watch CI");
    await tick(s);
    await tick(s, "StopFailure");
    expect(s.alerts.map(({ kind }) => kind)).toEqual(["finished", "failed"]);
  });
});

test("a stopped process is Idle with no request, and has its wait back after fg", async () => {
  const s = await scenario();
  const stop = (isStopped) => s.meet(10, { isStopped });
  await s.hook("PermissionRequest", BASH);
  stop(true);
  await s.pass(2000);
  expect([s.states(), s.bannersUp()]).toEqual([["idle suspended 0"], 0]);
  stop(false);
  await s.pass(2000);
  expect(s.states()).toEqual(["waiting permission 1"]);
});

test("a session with no status and no hook is Unconfirmed until either comes", async () => {
  for (const evidence of [(s) => s.file({ status: "idle" }), (s) => s.hook("SessionStart")]) {
    const s = await scenario();
    await s.file({ startedAt: s.now() });
    expect(s.states()).toEqual(["idle ready 0"]);
    await s.pass(5000);
    expect(s.states()).toEqual(["stale silent 0"]);
    await evidence(s);
    expect(s.states()).toEqual(["idle ready 0"]);
  }
});

test("a tool event that was queued past the end of its turn does not set a team to work", async () => {
  const s = await scenario();
  await s.hook("UserPromptSubmit", { prompt: "Go" });
  await s.file({ status: "busy" });
  await s.hook("Stop", { background_tasks: [{ type: "teammate" }] }, {}, 100);
  const payload = { session_id: "a", ...BASH, tool_use_id: "1" };
  await s.agents.hear("claude", { event: "PreToolUse", payload, env: { CLAUDE_PID: "10" }, at: s.now() - 200 });
  await s.pass(3000);
  expect(s.states()).toEqual(["idle finished 0"]);
});

describe("a teammate in a pane", () => {
  /** The lead has ended its turn, and its teammate works. */
  async function team() {
    const s = await scenario();
    s.meet(11, { args: "claude --agent-name scout --parent-session-id a" });
    const env = { CLAUDE_PID: "11", CLAUDE_CODE_SESSION_ATTENDED: "0", CLAUDE_CODE_ENTRYPOINT: "cli" };
    const leadStops = () => s.hook("Stop", { background_tasks: [{ type: "teammate" }] }, {}, 3000);
    await s.hook("UserPromptSubmit", { prompt: "Go" });
    await s.file({ status: "busy" });
    await s.hook("PostToolUse", { tool_response: { status: "teammate_spawned", name: "scout", tmux_pane_id: "%1" } });
    await leadStops();
    expect(s.states()).toEqual(["running working 0"]);
    return { ...s, leadStops, teammate: (event) => s.hook(event, { session_id: "b" }, env, 3000) };
  }

  test.each([
    ["Interrupt", "idle finished 0"],
    ["SessionEnd", "idle finished 0"],
    ["Stop", "running working 0"],
  ])("leaves its lead running only if a report follows its %s", async (event, state) => {
    const s = await team();
    await s.teammate(event);
    expect(s.states()).toEqual([state]);
  });

  test("that has exited is set to work neither by its exit nor by a message", async () => {
    const s = await team();
    await s.teammate("Stop");
    await s.leadStops();
    await s.teammate("SessionEnd");
    expect(s.states()).toEqual(["idle finished 0"]);
    await s.hook("UserPromptSubmit", { prompt: "Ask scout" });
    await s.hook("PostToolUse", { tool_name: "SendMessage", tool_input: { to: "scout" } });
    await s.leadStops();
    expect(s.states()).toEqual(["idle finished 0"]);
  });
});

import fc from "fast-check";
import { EVENTS as CLAUDE } from "../../../companion/agents/claude/payload";
import { EVENTS as CODEX } from "../../../companion/agents/codex/payload";
import { EVENTS as COPILOT } from "../../../companion/agents/copilot/payload";
import { EVENTS as QWEN } from "../../../companion/agents/qwen/payload";
import { withClient } from "../../../shared/client";
import { methods } from "../../../shared/methods";
import { BANNERS, hearBanners } from "../../support/banners";
import { filesHolding } from "../../support/files";
import { post, postHook } from "../../support/http";
import { withMod } from "../../support/mod";
import { testWith } from "../../support/needs";
import { BASH, end, eventually, QUIET, sandbox } from "../../support/sandbox";

jest.setTimeout(180_000);

const EVENTS = {
  claude: [...CLAUDE, "Guard", "Measure"],
  codex: [...CODEX, "notify"],
  copilot: COPILOT,
  gemini: ["SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"],
  opencode: ["turn-started", "request-opened", "turn-ended", "terminal.shows"],
  pi: ["opened", "prompted", "quit"],
  qwen: QWEN,
  script: ["waiting", "running", "idle", "ended"],
};
const route = fc.constantFrom(
  ...Object.entries(EVENTS).flatMap(([agent, events]) => events.map((event) => [event, agent])),
);

let serial = 0;

/** OpenCode's plugin names its event in the payload, so there the tool chooses one. */
function pluginEvents(text, id) {
  const asking = (request) => ({ type: "request-opened", request: { id, ...request } });
  const form = { title: text, metadata: { message: text }, fields: [{ key: "a", type: "string", title: text }] };
  return {
    Bash: asking({ permission: { name: "bash", patterns: [text], metadata: { command: text } } }),
    AskUserQuestion: asking({ questions: [{ question: text, options: [text] }] }),
    request_user_input_async: asking({ form }),
    Write: { type: "tool-started", call: id, tool: { name: "write", patched: [], input: { content: text } } },
    ExitPlanMode: { type: "turn-ended", ending: { reason: "failed", reply: text } },
  };
}

/** Every agent's fields at once, with `text` wherever a user's words can be. */
const speaking = (text, id, tool) => ({
  ...{ id, session_id: id, "thread-id": id, "turn-id": "1", cwd: "/srv/shop" },
  ...{ type: "agent-turn-complete", client: "codex-tui" },
  sessionId: id,
  notification_type: "ToolPermission",
  tool_name: tool,
  tool_input: { command: text, plan: text, file_path: "/srv/a", content: text, questions: [{ question: text }] },
  tool_response: { stdout: text },
  details: { type: "exec", command: text, title: text },
  conversation: id,
  listener: id,
  serial: ++serial,
  ...{ pid: process.pid, isInTerminal: true, isEmpty: false, isCompacting: false, notes: {}, turn: { id } },
  isBusy: tool !== "ExitPlanMode",
  requests: [{ id, kind: tool === "Bash" ? "permission" : "question" }],
  event: pluginEvents(text, id)[tool],
  error: { data: { message: text } },
  rate_limits: { five_hour: { used_percentage: 5, resets_at: 4e9 } },
  "input-messages": [text],
  ...Object.fromEntries(
    ["prompt", "title", "message", "prompt_response", "last_assistant_message", "last-assistant-message"].map(
      (field) => [field, text],
    ),
  ),
});
const ids = fc.constantFrom("a", "b", "__proto__", "x::y", "é ".repeat(100));
const tools = fc.constantFrom(
  "Bash",
  "Write",
  "apply_patch",
  "AskUserQuestion",
  "ExitPlanMode",
  "request_user_input_async",
);

test("any payload leaves the companion up, with its rows valid and a wait untouched", async () => {
  const box = sandbox({
    config: { ...QUIET, guard: { enabled: true } },
  });
  await box.serve();
  await box.agent("kept").hook("PermissionRequest", BASH);
  const [kept] = await box.expectRows([{ state: "waiting" }]);

  const fields = [...Object.keys(speaking("", "", "")), "transcript_path", "process", "agent", "agent_id", "turn_id"];
  const odd = fc.oneof(
    fc.jsonValue(),
    fc.string({ unit: "binary" }),
    fc.constantFrom("/\0", "/", "\ud800", 2 ** 53, -1),
  );
  const mutated = fc
    .tuple(fc.string({ unit: "binary" }), ids, tools, fc.dictionary(fc.constantFrom(...fields), odd, { maxKeys: 5 }))
    .map(([text, id, tool, changes]) => JSON.stringify({ ...speaking(text, id, tool), ...changes }));
  const body = fc.oneof(
    { arbitrary: mutated, weight: 8 },
    fc.json(),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  );

  await fc.assert(
    fc.asyncProperty(route, body, async ([event, agent], bytes) => {
      const { status } = await post({ socketPath: box.paths.socket }, `/hook/${agent}/${event}`, bytes);
      expect([200, 204, 400]).toContain(status);
      expect(await box.snapshot()).toMatchObject({ sessions: expect.arrayContaining([kept]), problems: [] });
    }),
    { seed: 1, numRuns: 1000, endOnFailure: true },
  );
});

test("any parameters get a reply, and leave the companion up", async () => {
  const box = sandbox();
  await box.serve();
  await box.agent("a").hook("PermissionRequest", BASH);
  const names = [
    "session",
    "request",
    "decision",
    "choices",
    "seconds",
    "ticket",
    "agent",
    "folder",
    "overSsh",
    "by",
    "text",
    "from",
  ];
  const params = fc.dictionary(fc.constantFrom(...names), fc.oneof(fc.jsonValue(), fc.constant("a")));
  // That one raises a banner, whatever it is given.
  const method = fc.constantFrom(...Object.keys(methods).filter((name) => name !== "testAlert"));
  await fc.assert(
    fc.asyncProperty(method, params, async (name, given) => {
      const outcome = await box.ask(name, given).catch((error) => error);
      expect(["failed", "timeout", "not-running", "bad-reply"]).not.toContain(outcome.code);
    }),
    { seed: 2, numRuns: 300, endOnFailure: true },
  );
});

testWith(
  BANNERS,
  "a secret in a prompt, a reply, a command, a question or a tool's output reaches no file",
  async () => {
    const SECRET = "s3cr3t-m4rk";
    const box = sandbox({ config: { alerts: { graceSeconds: 0, sound: false }, guard: { enabled: true } } });
    // Even a notifier that fails, and repeats what it was given.
    await hearBanners(box, 'echo "$input" >&2; exit 1');
    const companion = await box.serve();
    const [agentsShowingIt, replying] = [new Set(), new Set()];
    const expectNowhere = () => expect(filesHolding(box.home, SECRET)).toEqual([]);

    await fc.assert(
      fc.asyncProperty(
        route,
        ids,
        tools,
        fc.string(),
        fc.boolean(),
        async ([event, agent], id, tool, around, isTorn) => {
          const body = JSON.stringify(speaking(around + SECRET + around, id, tool));
          await postHook(box, event, isTorn && !around ? body.slice(0, -1) : body, agent);
          const exchanges = await withClient(box.paths.socket, (client) => {
            const { sessions } = client.snapshot;
            for (const row of sessions) if (JSON.stringify(row).includes(SECRET)) agentsShowingIt.add(row.agent);
            // A session may have left the list meanwhile.
            return Promise.all(
              sessions.map(({ id: session }) => client.request("show", { session }).catch(() => ({}))),
            );
          });
          for (const { session, reply } of exchanges) if (reply?.includes(SECRET)) replying.add(session.agent);
          expectNowhere();
        },
      ),
      { seed: 3, numRuns: 500, endOnFailure: true },
    );
    const agent = await withMod(box, "modded");
    await box.ask("reply", { session: agent.id, text: SECRET });
    await end(agent.host);
    await eventually(async () => expect((await box.snapshot()).ended[0].id).toBe(agent.id));
    await end(companion, "SIGTERM");
    expectNowhere();
    expect([...replying]).toEqual(expect.arrayContaining(["claude", "codex", "gemini", "script"]));
    expect([...agentsShowingIt].sort()).toEqual(Object.keys(EVENTS));
  },
);

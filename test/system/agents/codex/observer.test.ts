import { once } from "node:events";
import { appendFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import { BASH, BECKON, end, eventually, onCleanup, sandbox, sleep, write } from "../../../support/sandbox";

// The real Codex is in test/live. These cover what it cannot be made to do: vanish, change, or write a huge file.

const ID = `${Date.now().toString(16).padStart(12, "0").replace(/^.{8}/, "$&-")}-7000-8000-000000000000`;
const ASYNC = {
  tool_name: "request_user_input_async",
  tool_use_id: "q",
  tool_input: { questions: [{ title: "Red?" }] },
};

function codex() {
  const box = sandbox();
  const home = join(box.home, ".codex");
  const rollout = join(home, "sessions", ...new Date().toISOString().slice(0, 10).split("-"), `rollout-${ID}.jsonl`);
  write(rollout, "");
  const line = (type, payload, at = Date.now()) =>
    `${JSON.stringify({ timestamp: new Date(at), type, payload: { turn_id: "1", ...payload } })}\n`;
  return {
    box,
    home,
    rollout,
    line,
    log: (...entry) => appendFileSync(rollout, line(...entry)),
    hook: (event, payload = {}) =>
      box.hook(
        event,
        { session_id: ID, turn_id: "1", cwd: box.home, transcript_path: rollout, ...payload },
        {},
        "codex",
      ),
  };
}

async function daemon({ box, home, rollout }, status) {
  const thread = { id: ID, preview: "Fix it", cwd: box.home, path: rollout, threadSource: "user", status };
  const results = { initialize: {}, "thread/loaded/list": { data: [ID] }, "thread/read": { thread } };
  const heard = new Set();
  const requests = [];
  const answers = [];
  const server = createServer();
  const sockets = new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", (data) => {
      const { id, method = "a reply", result } = JSON.parse(data);
      heard.add(method);
      if (result) answers.push(result);
      if (method === "thread/resume") requests.forEach((request) => socket.send(JSON.stringify(request)));
      if (id) socket.send(JSON.stringify({ id, result: results[method] }));
    }),
  );
  const link = join(home, "app-server-control/app-server-control.sock");
  await once(server.listen(join(box.root, "daemon.sock")), "listening");
  mkdirSync(join(link, ".."), { recursive: true });
  symlinkSync(join(box.root, "daemon.sock"), link);
  const send = (message) => sockets.clients.forEach((client) => client.send(JSON.stringify(message)));
  function stop() {
    sockets.clients.forEach((client) => client.terminate());
    server.close();
    rmSync(link, { force: true });
  }
  onCleanup(stop);
  const change = (status) =>
    send({ method: "thread/status/changed", params: { threadId: ID, status: (thread.status = status) } });
  return { heard, results, requests, answers, thread, send, change, stop };
}

const WAITING = { type: "active", activeFlags: ["waitingOnApproval"] };

test("a daemon that starts later is only listened to, and a wait keeps its time across a restart", async () => {
  const c = codex();
  const companion = await c.box.serve();
  const { heard, send } = await daemon(c, WAITING);
  const [{ since }] = await c.box.expectRows([{ state: "waiting", reason: "permission", title: "Fix it" }]);
  send({ id: 7, method: "item/commandExecution/requestApproval", params: {} });
  await sleep(200);
  await end(companion);
  await c.box.serve();
  expect(await c.box.rows()).toMatchObject([{ state: "waiting", since }]);
  expect([...heard]).toEqual([
    "initialize",
    "initialized",
    "thread/loaded/list",
    "thread/read",
    "mcpServerStatus/list",
  ]);
});

test.each([
  ["is gone", (fake) => fake.stop()],
  ["has a status of a new form", (fake) => fake.change({ kind: "new" })],
  ["no longer announces a change", (fake) => (fake.thread.status = WAITING)],
])("when the daemon %s, a request is still a wait", async (_, breakIt) => {
  const c = codex();
  const fake = await daemon(c, { type: "active" });
  await c.box.serve();
  await c.box.expectRows([{ state: "running" }]);
  breakIt(fake);
  await sleep(200);
  await c.hook("PermissionRequest", BASH);
  await c.box.expectRows([{ state: "waiting", requests: [{ summary: "Bash: npm test" }] }]);
});

test("the rollout tells of a reviewer and of an error, also after a huge line and in torn writes", async () => {
  const c = codex();
  c.log("response_item", { output: "x".repeat(5_000_000) });
  c.log("event_msg", { type: "task_started" });
  c.log("turn_context", { approvals_reviewer: "auto_review" });
  await c.box.serve();
  await c.hook("PermissionRequest", BASH);
  expect(await c.box.expectRows([{}])).toMatchObject([{ state: "running" }]);

  c.log("response_item", { output: "x".repeat(5_000_000) });
  const last = Buffer.from(c.line("event_msg", { type: "task_complete", error: { message: "Überlastet" } }));
  appendFileSync(c.rollout, last.subarray(0, last.indexOf("Ü") + 1));
  await sleep(100);
  appendFileSync(c.rollout, last.subarray(last.indexOf("Ü") + 1));
  await c.box.expectRows([{ reason: "failed", reply: "Überlastet", unseen: true }]);
});

test("a turn that ended long before its thread was found is no news", async () => {
  const c = codex();
  c.log("event_msg", { type: "task_started" }, 1000);
  c.log("event_msg", { type: "task_complete", last_agent_message: "Old" }, 3000);
  await daemon(c, { type: "idle" });
  await c.box.serve();
  await c.box.expectRows([{ reason: "ready", unseen: false }]);
});

const ASKS = [
  "response_item",
  { type: "function_call", name: ASYNC.tool_name, call_id: "q", arguments: JSON.stringify(ASYNC.tool_input) },
];

test.each([
  ["a plan", [["event_msg", { type: "item_completed", item: { type: "Plan", text: "Paint it" } }]], "plan"],
  ["an async question", [ASKS], "question"],
  [
    "an async question that was answered",
    [ASKS, ["event_msg", { type: "item_completed", item: { type: "UserMessage" } }]],
    "ready",
  ],
  ["an async question and more work", [ASKS, ["response_item", { type: "custom_tool_call", name: "exec" }]], "ready"],
])("a thread that is found after a turn with %s", async (_, entries, reason) => {
  const c = codex();
  c.log("event_msg", { type: "task_started" }, 1000);
  for (const entry of entries) c.log(...entry, 2000);
  c.log("event_msg", { type: "task_complete", last_agent_message: "Old" }, 3000);
  await daemon(c, { type: "idle" });
  await c.box.serve();
  await c.box.expectRows([{ reason }]);
});

test("a turn that ends on its async question waits through a restart, until the next prompt", async () => {
  const c = codex();
  const fake = await daemon(c, { type: "active" });
  const companion = await c.box.serve();
  for (const event of ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]) await c.hook(event, ASYNC);
  fake.change({ type: "idle" });
  const [{ since }] = await c.box.expectRows([{ state: "waiting", reason: "question", unseen: false }]);
  await sleep(200);
  await end(companion);
  await c.box.serve();
  expect(await c.box.rows()).toMatchObject([{ state: "waiting", since }]);
  await c.hook("UserPromptSubmit", { turn_id: "2" });
  await c.box.expectRows([{ state: "running", requests: [] }]);
});

test("a hook's pane is not trusted, and a session with no terminal offers to resume", async () => {
  const c = codex();
  await c.box.serve();
  await c.box.hook(
    "PermissionRequest",
    { session_id: ID, cwd: "/srv", ...BASH },
    { TMUX: `${c.box.root}/tmux,1,0`, TMUX_PANE: "%0" },
    "codex",
  );
  await c.box.expectRows([{ state: "waiting", note: "no terminal" }]);
  expect(await c.box.ask("next")).toMatchObject({
    reached: "none",
    reason: "it has no terminal",
    command: `cd /srv && codex resume ${ID}`,
  });
});

test("Beckon's notify ends a turn, until the session's hooks are heard", async () => {
  const c = codex();
  await c.box.beckon("setup", "--yes", "--no-service", "--codex-notify");
  await c.box.serve();
  const [program, ...args] = JSON.parse(
    /^notify = (.*)/.exec((await c.box.exec("cat", [join(c.home, "config.toml")])).stdout)[1],
  );
  const notify = (turn) => {
    const said = { type: "agent-turn-complete", client: "codex-tui", "thread-id": ID, "turn-id": turn };
    return c.box.exec(program, [
      ...args,
      JSON.stringify({ ...said, "input-messages": ["Fix it"], "last-assistant-message": "$(id) 100%" }),
    ]);
  };
  await notify("0");
  await c.box.expectRows([{ title: "Fix it", reason: "finished", reply: "$(id) 100%" }]);
  await c.hook("UserPromptSubmit");
  await notify("1");
  await sleep(500);
  await eventually(async () => expect(await c.box.rows()).toMatchObject([{ state: "running" }]));
});

test("a form's secret is read from standard input, and reaches the daemon alone", async () => {
  const c = codex();
  const fake = await daemon(c, { type: "active" });
  const properties = { sign: { type: "string" }, token: { type: "string", writeOnly: true } };
  const params = {
    serverName: "shop",
    mode: "form",
    message: "Log in",
    requestedSchema: { type: "object", properties },
  };
  fake.requests.push({ id: 0, method: "mcpServer/elicitation/request", params });
  Object.assign(fake.results, { "thread/resume": {}, "thread/unsubscribe": {} });
  await c.box.serve();
  await c.hook("PreToolUse", { tool_name: "mcp__shop__ask", tool_use_id: "call", tool_input: {} });
  fake.change(WAITING);
  const [{ id }] = await c.box.expectRows([{ requests: [{ answerable: true }] }]);

  const args = ["answer", id, "--choice", "-", "--choice", "-"];
  const answered = await c.box.exec(BECKON, args, { input: "open sesame\n" });
  expect(answered.code).toBe(0);
  expect(fake.answers).toMatchObject([{ action: "accept", content: { sign: "-", token: "open sesame" } }]);
  expect(JSON.stringify([answered, await c.box.ask("show", { session: id })])).not.toContain("sesame");
  expect(await c.box.exec("grep", ["-rlD", "skip", "sesame", c.box.root])).toMatchObject({ code: 1, stdout: "" });
});

test("doctor names a policy that allows only the organization's hooks", async () => {
  const c = codex();
  await c.box.beckon("setup", "--yes", "--no-service");
  const { results } = await daemon(c, { type: "idle" });
  results["configRequirements/read"] = { requirements: { allowManagedHooksOnly: true } };
  expect((await c.box.beckon("doctor")).stdout).toContain("allowManagedHooksOnly");
});

import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { dial } from "../../../shared/connection";
import { attended } from "../../support/crowd";
import { post, postHook } from "../../support/http";
import { BASH, eventually, onCleanup, sandbox, sleep, write } from "../../support/sandbox";

const MB = 2 ** 20;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Fills the list through the state file, which takes a fraction of the time that so many hooks would. */
function storeRunning(box, count) {
  const now = Date.now();
  const session = (i) => ({
    ...{ id: `claude:${i}`, facts: { agent: "claude", agentSessionId: `${i}` } },
    ...{ turn: { startedAt: now }, knownTurns: [], requests: [], heardAt: now },
  });
  write(box.paths.state, { version: 1, savedAt: now, sessions: times(count, session), alerts: {}, agentsHeardAt: {} });
}

/** A companion under the documented memory cap, with a wait that whatever follows must leave as it is. */
async function underCap(runningSessions = 0) {
  const box = sandbox({ env: { NODE_OPTIONS: "--max-old-space-size=384" } });
  storeRunning(box, runningSessions);
  await box.serve();
  const { id, decision } = await attended(box).asks();
  async function expectUnharmed() {
    expect(await box.ask("answer", { request: id, decision: "allow" })).toMatchObject({ status: "sent" });
    expect(await decision).toEqual({ behavior: "allow" });
  }
  return { box, expectUnharmed };
}

test("200 hooks at once are 200 waits", async () => {
  const { box, expectUnharmed } = await underCap();
  await Promise.all(times(200, (i) => box.hook("PermissionRequest", { session_id: `${i}`, ...BASH })));
  await box.expectRows(times(201, () => ({ state: "waiting", requests: [{ summary: "Bash: npm test" }] })));
  await expectUnharmed();
});

test("ten payloads of 7.5 MB at once each close their own request", async () => {
  const { box, expectUnharmed } = await underCap();
  for (let i = 0; i < 10; i++) await postHook(box, "PermissionRequest", { session_id: `${i}`, ...BASH });
  const stdout = "é€".repeat(1.5 * MB);
  const bodies = times(10, (i) => JSON.stringify({ session_id: `${i}`, ...BASH, tool_response: { stdout } }));
  const replies = await Promise.all(bodies.map((body) => postHook(box, "PostToolUse", body)));
  expect(replies).toEqual(times(10, () => ({ status: 204 })));
  await box.expectRows([{ state: "waiting" }, ...times(10, () => ({ state: "running" }))]);
  await expectUnharmed();
});

test("uploads that are cut short change nothing, and give their room back", async () => {
  const { box, expectUnharmed } = await underCap();
  const start = Buffer.from(`{"session_id":"a","last_assistant_message":"${"x".repeat(7 * MB)}`);
  for (let i = 0; i < 40; i++) {
    const socket = connect(box.paths.socket);
    socket.write(`POST /hook/claude/Stop HTTP/1.1\r\nHost: x\r\nContent-Length: ${start.length + 2}\r\n\r\n`);
    await new Promise((resolve) => socket.write(start, resolve));
    socket.destroy();
  }
  expect(await postHook(box, "SessionStart", { session_id: "b", more: "x".repeat(7 * MB) })).toEqual({ status: 204 });
  await expectUnharmed();
});

test("a body that is too large, too deep or too wide is refused by name", async () => {
  const { box, expectUnharmed } = await underCap();
  const ask = (input) => postHook(box, "PermissionRequest", `{"session_id":"b","tool_input":{"a":${input}}}`);
  const nested = (depth, inside = "") => "[".repeat(depth) + inside + "]".repeat(depth);

  // Its length is enough: not a byte of it is sent.
  const announced = { "Content-Length": 9 * MB };
  expect(await post({ socketPath: box.paths.socket }, "/hook/claude/Stop", "", announced)).toMatchObject({
    status: 413,
    message: "The body is larger than 8 MB.",
  });
  expect(await ask(nested(30_000))).toMatchObject({
    status: 413,
    message: "The body is nested more than 100 deep.",
  });
  for (const flood of [nested(3_000_000), nested(1, `${"{},".repeat(2_000_000)}0`)]) {
    expect(await ask(flood)).toMatchObject({ status: 413, message: "The body holds more than 50000 values." });
  }
  expect(await box.rows()).toHaveLength(1);

  for (const within of [nested(98, `${"0,".repeat(49_000)}0`), JSON.stringify(`\\"${"[,".repeat(2_000_000)}`)]) {
    expect(await ask(within)).toEqual({ status: 204 });
  }
  await expectUnharmed();
});

test.each([
  ["nested 4 million deep", () => "[".repeat(4e6) + "]".repeat(4e6)],
  ["of 2.7 million objects", () => `[${"{},".repeat(2.7e6)}0]`],
  ["of 9 MB", () => `"${"x".repeat(9 * MB)}"`],
  // V8 hashes a key of this length by its length alone.
  ["of 490 keys of 16 kB", () => `{${times(490, (i) => `"${"k".repeat(16_500)}${1000 + i}":0`)}}`],
])("a request from the hook script with an input %s is a wait", async (_, input) => {
  const { box, expectUnharmed } = await underCap();
  const body = `{"session_id":"b","tool_name":"Odd","tool_input":{"a":${input()}}}`;
  await box.exec("/bin/sh", [join(box.root, "hook"), "claude", "PermissionRequest"], { input: body });
  await box.expectRows([{}, { id: "claude:b", state: "waiting", requests: [{ summary: "Odd" }] }]);
  await expectUnharmed();
});

test.each([
  ["an edit of millions of lines", "claude", "Edit", () => ({ old_string: "a\n".repeat(2 * MB), new_string: "" })],
  ["a patch of 400,000 files", "codex", "apply_patch", () => ({ command: "*** Add File: a\n".repeat(400_000) })],
  [
    "a question of 49,000 options",
    "claude",
    "AskUserQuestion",
    () => ({ questions: [{ options: times(49_000, String) }] }),
  ],
  ["an input of 49,000 fields", "claude", "Bash", () => ({ ...times(49_000, () => "") })],
])("%s is one wait, in two parts at most", async (_, agent, tool_name, input) => {
  const { box, expectUnharmed } = await underCap();
  const payload = { session_id: "b", turn_id: "1", tool_name, tool_input: input() };
  expect(await postHook(box, "PermissionRequest", payload, agent)).toEqual({ status: 204 });
  const [, { requests }] = await box.expectRows([{}, { state: "waiting" }]);
  expect((await box.ask("getRequest", { request: requests[0].id })).parts.length).toBeLessThanOrEqual(2);
  await expectUnharmed();
});

test("an upload of no stated length is stopped at the limit, and so are too many at once", async () => {
  const { box, expectUnharmed } = await underCap();
  async function upload(megabytes) {
    const socket = connect(box.paths.socket).on("error", () => {});
    onCleanup(() => socket.destroy());
    let reply = "";
    socket.on("data", (data) => (reply += data));
    socket.write("POST /hook/claude/Stop HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n");
    const chunk = Buffer.from(`${MB.toString(16)}\r\n${" ".repeat(MB)}\r\n`);
    for (let i = 0; i < megabytes; i++) await new Promise((resolve) => socket.write(chunk, resolve));
    return () => reply;
  }
  const large = await upload(9);
  await eventually(() => expect(large()).toMatch(/^HTTP\/1.1 413.*larger than 8 MB/s));
  const replies = [];
  for (const megabytes of [...times(32, () => 8), 1]) replies.push(await upload(megabytes));
  // The last two are read side by side, so either may be the one that passes the limit.
  const refusals = () => replies.map((reply) => reply()).filter(Boolean);
  const tooMany = expect.stringMatching(/^HTTP\/1.1 429.*More than 256 MB of hooks are arriving/s);
  await eventually(() => expect(refusals()).toEqual([tooMany]));
  await expectUnharmed();
});

test("the session after the thousandth is refused, which is shown until there is room", async () => {
  const { box, expectUnharmed } = await underCap(990);
  const start = (id) => postHook(box, "SessionStart", { session_id: `${id}` });
  await Promise.all(times(9, (i) => start(990 + i)));
  const message = "Beckon lists 1000 sessions, and takes no more.";
  expect(await start("more")).toMatchObject({ status: 429, message });
  expect((await box.snapshot()).problems).toMatchObject([{ message }]);
  await expectUnharmed();

  await postHook(box, "SessionEnd", { session_id: "0" });
  expect((await box.snapshot()).problems).toEqual([]);
  expect(await start("more")).toEqual({ status: 204 });
});

test("a full list still follows /clear, and takes a live agent in place of a leftover, or once there is room", async () => {
  const box = sandbox();
  storeRunning(box, 998);
  await box.serve();
  const cleared = box.agent("before");
  await cleared.hook("SessionStart");
  await postHook(box, "SessionStart", { session_id: "leftover" });
  const expectNamed = (names) =>
    eventually(async () => {
      const ids = (await box.rows()).map(({ agentSessionId }) => agentSessionId);
      expect([ids.length, ids.filter((id) => /\D/.test(id)).sort()]).toEqual([1000, names]);
    });

  await box.agent("after", { pid: cleared.pid }).hook("SessionStart", { source: "clear" });
  await expectNamed(["after", "leftover"]);
  box.agent("first").status("waiting");
  await expectNamed(["after", "first"]);
  const second = box.agent("second");
  second.status("waiting");
  const env = { "Beckon-Env": `CLAUDE_PID=${second.pid}` };
  const refused = await post(
    { socketPath: box.paths.socket },
    "/hook/claude/SessionStart",
    '{"session_id":"second"}',
    env,
  );
  expect(refused.status).toBe(429);
  await expectNamed(["after", "first"]);
  await postHook(box, "SessionEnd", { session_id: "0" });
  await expectNamed(["after", "first", "second"]);
});

test("a session's request after the hundredth is refused, and the first stays", async () => {
  const { box, expectUnharmed } = await underCap();
  const ask = (n) => postHook(box, "PermissionRequest", { session_id: "a", ...BASH, tool_input: { command: `${n}` } });
  for (let n = 1; n < 100; n++) await ask(n);
  expect(await ask(100)).toMatchObject({ status: 429, message: expect.stringContaining("100 open requests") });
  expect((await box.rows())[0].requests).toHaveLength(100);
  await expectUnharmed();
});

test("requests whose text there is no room for still count, and cannot be allowed unseen", async () => {
  const { box, expectUnharmed } = await underCap();
  const env = { "Beckon-Env": "CLAUDE_CODE_ENTRYPOINT=cli" };
  const statuses = [];
  for (let i = 0; i < 25; i++) {
    const tool_input = { file_path: "/a", content: "x".repeat(7 * MB) };
    const body = JSON.stringify({ session_id: `${i}`, tool_name: "Write", tool_input });
    statuses.push((await post({ socketPath: box.paths.socket }, "/hook/claude/PermissionRequest", body, env)).status);
  }
  // Only the first four are told to wait for an answer.
  expect(statuses).toEqual([...times(4, () => 200), ...times(21, () => 204)]);
  const rows = await box.expectRows(times(26, () => ({ state: "waiting" })));
  const last = await box.ask("getRequest", { request: rows[25].requests[0].id });
  expect(last).toMatchObject({ summary: "Write: /a", parts: [], answerable: false });
  await expectUnharmed();
});

test("a client whose request is above 1 MB is cut off", async () => {
  const { box, expectUnharmed } = await underCap();
  const client = dial(box.paths.socket).on("error", () => {});
  await once(client, "message");
  client.send(" ".repeat(MB));
  expect(JSON.parse((await once(client, "message"))[0]).error.code).toBe("bad-request");
  client.send(" ".repeat(MB + 1));
  await eventually(() => expect(client.readyState).toBe(client.CLOSED));
  await expectUnharmed();
});

describe("a client that never reads", () => {
  async function deaf(box) {
    const client = dial(box.paths.socket).on("error", () => {});
    onCleanup(() => client.terminate());
    await once(client, "message");
    client.pause();
    return client;
  }

  test("holds nobody up, and is owed only the latest snapshot", async () => {
    const { box, expectUnharmed } = await underCap();
    const client = await deaf(box);
    for (let i = 0; i < 300; i++) await postHook(box, "UserPromptSubmit", { session_id: `${i}` });
    await expectUnharmed();
    const heard = [];
    client.on("message", (data) => heard.push(JSON.parse(data).sessions)).resume();
    await eventually(async () => expect(heard.at(-1)).toEqual(await box.rows()));
    expect(heard.length).toBeLessThan(150);
  });

  test.each([
    ["large", 100, 5 * MB],
    ["small", 30_000, 1],
  ])("is cut off if it keeps asking for %s replies", async (_, count, size) => {
    const { box, expectUnharmed } = await underCap();
    await postHook(box, "PermissionRequest", { session_id: "b", tool_input: { content: "x".repeat(size) } });
    const [, { requests }] = await box.expectRows([{}, {}]);
    const client = await deaf(box);
    const request = JSON.stringify({
      type: "request",
      id: 1,
      method: "getRequest",
      params: { request: requests[0].id },
    });
    for (let i = 0; i < count; i++) client.send(request);
    // Only writing tells one that does not read.
    await eventually(async () => {
      client.ping(() => {});
      await sleep(50);
      expect(client.readyState).not.toBe(client.OPEN);
    });
    await expectUnharmed();
  });
});

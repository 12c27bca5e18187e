import { once } from "node:events";
import { statSync } from "node:fs";
import { connect, createServer } from "node:net";
import WebSocket from "ws";
import { post } from "../../support/http";
import { BASH, BECKON, end, eventually, onCleanup, read, sandbox } from "../../support/sandbox";

const endpointOf = (box) => JSON.parse(read(box.paths.endpoint));

/** The first message, or the refusal. */
function open(port, headers) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { headers });
  onCleanup(() => socket.on("error", () => {}).terminate());
  return new Promise((resolve) => {
    socket.once("message", (data) => resolve({ socket, ...JSON.parse(data) }));
    socket.on("unexpected-response", async (_, response) =>
      resolve({ status: response.statusCode, ...JSON.parse((await response.toArray()).join("")).error }),
    );
  });
}

async function waitingSession() {
  const box = sandbox();
  await box.serve();
  await box.agent("a").hook("PermissionRequest", BASH);
  return { box, before: await box.expectRows([{ state: "waiting" }]), ...endpointOf(box) };
}

test("bad hooks get a clear refusal and disturb no session", async () => {
  const { box, before, socket: socketPath } = await waitingSession();
  const send = (path, body) => post({ socketPath }, path, body);
  expect(await send("/hook/claude/Stop", '{"session_id":"a"')).toMatchObject({
    status: 400,
    message: "The body is not valid JSON.",
  });
  expect(await send("/hook/claude/Stop", "[]")).toMatchObject({
    status: 400,
    message: "The payload is not an object.",
  });
  expect(await send("/hook/nobody/Stop", "{}")).toMatchObject({
    status: 404,
    message: 'Beckon knows no agent "nobody".',
  });
  expect(await send("/elsewhere", "{}")).toMatchObject({ status: 404 });
  expect(await send("/hook/claude/SomethingNew", '{"session_id":"b"}')).toEqual({ status: 204 });

  const cut = connect(socketPath).end(
    'POST /hook/claude/Stop HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{"session_id":"a"}',
  );
  expect((await cut.toArray()).join("")).toMatch(/^HTTP\/1.1 400.*cut short/s);
  expect(await box.rows()).toEqual(before);
});

test("over TCP it takes the token, its own Host and no foreign Origin, and never a hook", async () => {
  const { box, before, port, token } = await waitingSession();
  const authorization = `Bearer ${token}`;
  expect(await open(port, { authorization })).toMatchObject({ type: "snapshot", version: 1, sessions: before });

  for (const [headers, refusal] of [
    [{}, { status: 401, message: "The token is missing or wrong." }],
    [{ authorization: "Bearer wrong" }, { status: 401 }],
    [
      { authorization, origin: "https://site.example" },
      { status: 403, message: "Requests from another origin are refused." },
    ],
    [{ authorization, origin: "null" }, { status: 403 }],
    [
      { authorization, host: `site.example:${port}` },
      { status: 403, message: "The Host header names another host." },
    ],
  ]) {
    expect(await open(port, headers)).toMatchObject(refusal);
    expect(await post({ host: "127.0.0.1", port }, "/", "", headers)).toMatchObject(refusal);
  }
  const hook = await post({ host: "127.0.0.1", port }, "/hook/claude/Stop", '{"session_id":"a"}', { authorization });
  expect(hook.status).toBe(404);
  expect(await box.rows()).toEqual(before);
});

test("each request gets one reply, and a bad one an error with a remedy", async () => {
  const { port, token, before } = await waitingSession();
  const { socket } = await open(port, { authorization: `Bearer ${token}` });
  async function reply(message) {
    socket.send(typeof message === "string" ? message : JSON.stringify({ type: "request", id: 7, ...message }));
    return JSON.parse((await once(socket, "message"))[0]);
  }
  const error = (code, id = 7) => ({
    type: "reply",
    id,
    error: expect.objectContaining({ code, message: expect.any(String), remedy: expect.any(String) }),
  });

  expect(await reply("{")).toEqual(error("bad-request", null));
  expect(await reply({ method: "constructor" })).toEqual(error("unsupported"));
  expect(await reply({ method: "focus" })).toEqual(error("bad-params"));
  expect(await reply({ method: "focus", params: { session: "zzz" } })).toEqual(error("no-session"));
  expect(await reply({ method: "getRequest", params: { request: "zzz" } })).toEqual(error("no-request"));
  const { result } = await reply({ method: "getRequest", params: { request: before[0].requests[0].id } });
  expect(result.parts).toEqual([{ label: "Command", format: "shell", text: "npm test", role: "command" }]);
});

test("the folder, the socket and the token are the owner's alone", async () => {
  const box = sandbox();
  await box.serve();
  const { home, socket, endpoint, state } = box.paths;
  await box.agent("a").hook("SessionStart");
  await box.expectRows([{}]);
  expect([home, socket, endpoint, state].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600, 0o600,
  ]);
});

test("port and token survive restarts, even one during which the port is taken", async () => {
  const box = sandbox();
  await end(await box.serve());
  const first = endpointOf(box);

  const squatter = createServer().listen(first.port, "127.0.0.1");
  await once(squatter, "listening");
  const withoutPort = await box.serve();
  squatter.close();
  expect(endpointOf(box).port).toBeNull();
  expect((await box.snapshot()).problems).toMatchObject([
    { message: expect.stringContaining(`Port ${first.port} is taken`) },
  ]);

  await end(withoutPort);
  await box.serve();
  expect(endpointOf(box)).toEqual(first);
});

test("a new port applies without a restart", async () => {
  const box = sandbox();
  await box.serve();
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  await box.beckon("config", "set", "port", `${port}`);
  await eventually(() => expect(endpointOf(box).port).toBe(port));
  expect(await open(port, { authorization: `Bearer ${endpointOf(box).token}` })).toMatchObject({ type: "snapshot" });
});

test("of several that start at once over a crashed one's socket, exactly one serves", async () => {
  const box = sandbox();
  await end(await box.serve());
  const contenders = Array.from({ length: 5 }, () => box.background(BECKON, ["serve"]));
  await eventually(() => expect(contenders.map(({ exitCode }) => exitCode).sort()).toEqual([1, 1, 1, 1, null]));
  const { pid } = await eventually(() => box.ask("status"));
  expect(contenders.find(({ exitCode }) => exitCode === null).pid).toBe(pid);
  expect(await box.beckon("serve")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`already running (pid ${pid})`),
  });
});

test("the menu bar may register only its own deeplink, since the companion opens it", async () => {
  const { box, socket: socketPath } = await waitingSession();
  async function heardAfter(deeplink) {
    const { status } = await post({ socketPath }, "/menu-bar", JSON.stringify({ deeplink, byUser: false }));
    expect(status).toBe(200);
    return (await box.ask("status")).menuBar.heardAt;
  }
  expect(await heardAfter("/Applications/Chess.app")).toBeUndefined();
  expect(await heardAfter("raycast://extensions/me/beckon/agent-status?launchType=background")).toBeGreaterThan(0);
});

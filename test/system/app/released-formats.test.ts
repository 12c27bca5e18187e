import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import WebSocket from "ws";
import { hookScript } from "../../../companion/setup/hook-script";
import { dial } from "../../../shared/connection";
import { BECKON, end, eventually, onCleanup, read, ROOT, sandbox, shiftClock, write } from "../../support/sandbox";

// What a release has stored, and what a program was written against, must work in every later release.

const fixture = (name) => read(join(ROOT, "test/fixtures/release-0.1.0", name));

function upgrade() {
  const box = sandbox({ config: null });
  for (const folder of [".claude", ".codex", "shop"]) mkdirSync(join(box.home, folder));
  const agents = { a: box.agent("a"), b: box.agent("b") };
  const localise = (text) =>
    text.replace(/\b424([23])\b/g, (_, n) => agents[n === "2" ? "a" : "b"].pid).replaceAll("/home/user", box.home);
  return { box, agents, localise };
}

async function listen(handler = undefined) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close());
  return { server, port: server.address().port };
}

test("the files of format 1, as 0.1.0 wrote them, open whole", async () => {
  const [{ box, agents, localise }, far] = [upgrade(), sandbox()];
  const pushed = [];
  const ntfy = await listen((request, response) => response.end(void pushed.push(request.url)));
  const spare = await listen();
  await once(spare.server.close(), "close");
  const stored = {};
  for (const name of ["config", "state", "remotes", "install", "endpoint"]) {
    const text = localise(fixture(`${name}.json`))
      .replace("127.0.0.1:1/", `127.0.0.1:${ntfy.port}/`)
      .replaceAll(": 40211", `: ${spare.port}`)
      .replace("/home/far/beckon.js", BECKON)
      .replace("/home/far", far.home);
    write(box.paths[name], text);
    stored[name] = JSON.parse(text);
  }
  const { savedAt, ...state } = stored.state;
  shiftClock(box, savedAt - Date.now());
  const companion = await box.serve();

  const [finished, waiting] = state.sessions;
  expect(await box.snapshot()).toMatchObject({
    problems: [],
    pausedUntil: state.pausedUntil,
    limits: state.limits,
    sessions: [
      { id: "claude:a", state: "waiting", since: waiting.shown.since, requests: [{ id: waiting.requests[0].id }] },
      { id: "claude:b", reason: "finished", since: finished.shown.since, muted: true, unseen: false },
    ],
  });
  await eventually(async () =>
    expect((await box.ask("status")).remotes).toMatchObject([{ name: "far", connected: true }]),
  );
  const client = new WebSocket(`ws://127.0.0.1:${spare.port}/ws`, {
    headers: { Authorization: `Bearer ${stored.endpoint.token}` },
  });
  await once(client, "message").finally(() => client.terminate());
  const settings = (await box.beckon("config", "get")).stdout.split("\n");
  expect(settings).toEqual(
    expect.arrayContaining(["alerts.graceSeconds = 2.5", "terminal = kitty", "guard.enabled = true"]),
  );

  await end(companion, "SIGTERM");
  const files = Object.fromEntries(Object.keys(stored).map((name) => [name, JSON.parse(read(box.paths[name]))]));
  expect(files).toMatchObject({ ...stored, state });

  await box.serve();
  await agents.a.hook("Stop");
  await eventually(() => expect(pushed).toEqual([`/topic/${state.pushes["claude:a"].sequence}/clear`]));
  mkdirSync(stored.install.made[0], { recursive: true });
  expect((await box.beckon("uninstall", "--yes")).stdout).toContain("✓ Remove the link ~/.local/bin/beckon");
  expect(existsSync(stored.install.made[1])).toBe(false);
});

/** Times, ids and sentences differ from run to run or from release to release. Their types may not. */
const MAY_DIFFER = /^(since|at|now|heardAt|claude|pid|port|node|release|because|message|remedy|resumeCommand)$/;

function expectation(key, value) {
  const isRandom = key === "id" && /^[0-9a-f-]{16,}$/.test(value);
  const isSentence = key === "reason" && value.includes(" ");
  return isRandom || isSentence || MAY_DIFFER.test(key) ? expect.any(value.constructor) : value;
}

test("a client that was written against 0.1.0 is served as it was", async () => {
  const { box, agents, localise } = upgrade();
  write(box.paths.config, { ...JSON.parse(fixture("config.json")), phone: {} });
  write(box.paths.hook, hookScript(read(join(ROOT, "assets/hook.sh"))));
  box.bePatient();
  await box.serve();
  const socket = dial(box.paths.socket);
  onCleanup(() => socket.terminate());
  const heard = [];
  socket.on("message", (data) => heard.push(JSON.parse(data)));
  const latest = (type) => heard.findLast((message) => message.type === type);

  const hooks = [];
  for (const line of localise(fixture("messages.jsonl")).trim().split("\n")) {
    const [{ hook, payload, env, isHeld, printed, request }, { snapshot, reply }] = [
      JSON.parse(line),
      JSON.parse(line, expectation),
    ];
    if (hook) {
      const options = {
        input: JSON.stringify(payload),
        env: { ...env, CLAUDE_PID: `${agents[payload.session_id].pid}` },
      };
      const ran = box.exec("/bin/sh", [box.paths.hook, "claude", hook], options);
      hooks.push([ran, printed]);
      if (!isHeld) await ran;
    } else if (snapshot) await eventually(() => expect(latest("snapshot")).toMatchObject(snapshot));
    else {
      socket.send(JSON.stringify(request).replace("<request>", latest("snapshot").sessions[0].requests[0]?.id));
      await eventually(() => expect(latest("reply")?.id).toBe(request.id));
      expect(latest("reply")).toMatchObject(reply);
    }
  }
  for (const [ran, printed] of hooks) expect((await ran).stdout).toBe(printed);
});

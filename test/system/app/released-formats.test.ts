import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { hookScript } from "../../../companion/setup/hook-script";
import { dial } from "../../../shared/connection";
import { post } from "../../support/http";
import { released, standInsForFixtures } from "../../support/releases";
import { end, eventually, onCleanup, read, ROOT, shiftClock, write } from "../../support/sandbox";

// What a release has stored, and what a program was written against, must work in every later release.

/** Puts a release's stored files in place. `stored` has each one's content. */
async function storedBy(release) {
  const standIns = await standInsForFixtures();
  const { box, localise } = standIns;
  for (const folder of [".claude", ".codex", "shop"]) mkdirSync(join(box.home, folder));
  const stored = {};
  for (const name of ["config", "state", "remotes", "install", "endpoint"]) {
    const text = localise(released(release, `${name}.json`));
    write(box.paths[name], text);
    stored[name] = JSON.parse(text);
  }
  return { ...standIns, stored };
}

/** The machine is followed, the token and the port still admit a client, and the settings hold. */
async function expectInForce(box, { endpoint }) {
  await eventually(async () =>
    expect((await box.ask("status")).remotes).toMatchObject([{ name: "far", connected: true }]),
  );
  const client = new WebSocket(`ws://127.0.0.1:${endpoint.port}/ws`, {
    headers: { Authorization: `Bearer ${endpoint.token}` },
  });
  await once(client, "message").finally(() => client.terminate());
  const settings = (await box.beckon("config", "get")).stdout.split("\n");
  expect(settings).toEqual(
    expect.arrayContaining(["alerts.graceSeconds = 2.5", "terminal = kitty", "guard.enabled = true"]),
  );
}

test("the files of format 1, as 0.1.0 wrote them, open whole", async () => {
  const { box, agents, pushed, stored } = await storedBy("0.1.0");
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
  await expectInForce(box, stored);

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

test("the files and the journal that 0.2.0 left when it was killed open whole", async () => {
  const { box, agents, pushed, stored, localise } = await storedBy("0.2.0");
  const journal = localise(released("0.2.0", "state.json.journal"));
  write(`${box.paths.state}.journal`, journal);
  shiftClock(box, JSON.parse(journal.split("\n").at(-1)).savedAt - Date.now());
  const { sessions, ended, limits, pausedUntil } = JSON.parse(localise(released("0.2.0", "snapshot.json")));
  // The command's quoting depends on the home's name.
  const withAnyCommand = (row) => ({ ...row, resumeCommand: expect.stringContaining(`--resume ${row.id.at(-1)}`) });
  const shown = { sessions: sessions.map(withAnyCommand), ended: ended.map(withAnyCommand), limits, pausedUntil };

  const companion = await box.serve();
  expect(await box.snapshot()).toMatchObject({ ...shown, problems: [] });
  await expectInForce(box, stored);
  expect((await box.ask("launchOptions")).folders).toEqual(stored.state.recentFolders);
  expect((await box.ask("status")).menuBar.heardAt).toBe(stored.state.menuBar.heardAt);
  expect((await box.beckon("doctor")).stdout).toContain("Codex's folder ~/.codex is disconnected.");

  // What was only in the journal outlasts the rewriting of the state file.
  await end(companion, "SIGTERM");
  await box.serve();
  expect(await box.snapshot()).toMatchObject(shown);
  await agents.a.hook("Stop");
  await eventually(() => expect(pushed).toEqual([`/topic/${stored.state.pushes["claude:a"].sequence}/clear`]));
});

/** Times, ids and sentences differ from run to run or from release to release. Their types may not. */
const MAY_DIFFER = /^(since|at|now|heardAt|claude|pid|port|node|release|because|message|remedy|resumeCommand)$/;

function expectation(key, value) {
  const isRandom = key === "id" && /^[0-9a-f-]{16,}$/.test(value);
  const isSentence = key === "reason" && value.includes(" ");
  return isRandom || isSentence || MAY_DIFFER.test(key) ? expect.any(value.constructor) : value;
}

test("a client that was written against 0.1.0 is served as it was", async () => {
  const { box, agents, localise } = await standInsForFixtures();
  for (const folder of [".claude", ".codex", "shop"]) mkdirSync(join(box.home, folder));
  write(box.paths.config, { ...JSON.parse(released("0.1.0", "config.json")), phone: {} });
  write(box.paths.hook, hookScript(read(join(ROOT, "assets/hook.sh"))));
  box.bePatient();
  await box.serve();
  const socket = dial(box.paths.socket);
  onCleanup(() => socket.terminate());
  const heard = [];
  socket.on("message", (data) => heard.push(JSON.parse(data)));
  const latest = (type) => heard.findLast((message) => message.type === type);

  const hooks = [];
  for (const line of localise(released("0.1.0", "messages.jsonl")).trim().split("\n")) {
    const { hook, payload, env, isHeld, printed, request } = JSON.parse(line);
    const { snapshot, reply } = JSON.parse(line, expectation);
    if (hook === "StatusText") {
      // The status line that told of usage has the mod in its place.
      const { used_percentage: percentUsed, resets_at: seconds } = payload.rate_limits.five_hour;
      const rateLimits = [{ kind: "five_hour", percentUsed, resetsAt: new Date(seconds * 1000) }];
      await box.hook("Measure", { session_id: "a", usage: { rateLimits } }, { CLAUDE_PID: `${agents.a.pid}` });
    } else if (hook) {
      const options = {
        input: JSON.stringify(payload),
        env: { ...env, CLAUDE_PID: `${agents[payload.session_id].pid}` },
      };
      const ran = box.exec("/bin/sh", [box.paths.hook, "claude", hook], options);
      hooks.push([ran, printed]);
      if (!isHeld) await ran;
    } else if (snapshot) await eventually(() => expect(latest("snapshot")).toMatchObject(snapshot));
    else if (request.method === "menuBarFetched") {
      // This method was the extension's own, which has a route in its place.
      await post({ socketPath: box.paths.socket }, "/menu-bar", JSON.stringify({ ...request.params, byUser: false }));
    } else {
      socket.send(JSON.stringify(request).replace("<request>", latest("snapshot").sessions[0].requests[0]?.id));
      await eventually(() => expect(latest("reply")?.id).toBe(request.id));
      expect(latest("reply")).toMatchObject(reply);
    }
  }
  for (const [ran, printed] of hooks) expect((await ran).stdout).toBe(printed);
});

import { existsSync, appendFileSync } from "node:fs";
import { join } from "node:path";
import { destinationOf } from "../../../companion/remotes/tabs";
import { MINIMUM_RELEASE } from "../../../shared/release";
import { BANNERS, hearBanners } from "../../support/banners";
import { attended } from "../../support/crowd";
import { withMod } from "../../support/mod";
import { testWith } from "../../support/needs";
import { BASH, BECKON, eventually, read, sandbox, shiftClock, sleep, write } from "../../support/sandbox";

const relayOf = ({ env }) => ["env", ...Object.entries(env).map((pair) => pair.join("=")), BECKON, "relay"];
const lines = (text) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a relay starts its companion, and answers all that was asked before its input ended", async () => {
  const box = sandbox();
  const input = `${JSON.stringify({ type: "request", id: 1, method: "next" })}\nnonsense`;
  const { code, stdout } = await box.exec(BECKON, ["relay"], { input });
  expect(code).toBe(0);
  expect(lines(stdout).map(({ type }) => type)).toEqual(["snapshot", "reply", "reply"]);
  expect(lines(stdout)).toContainEqual(
    expect.objectContaining({ id: 1, result: expect.objectContaining({ session: null }) }),
  );
  expect(await box.rows()).toEqual([]);
});

test("two machines that follow each other list each session once, and neither is reached through the other", async () => {
  const [a, b] = [sandbox(), sandbox()];
  await Promise.all([a.serve(), b.serve()]);
  await a.beckon("remote", "add", "b", "--", ...relayOf(b));
  await b.beckon("remote", "add", "me@a", "--", ...relayOf(a));
  await a.agent("x").hook("PermissionRequest", BASH);
  await b.agent("x").hook("PermissionRequest", BASH);
  const [, { requests }] = await a.expectRows([{ id: "claude:x" }, { id: "b::claude:x", host: "b" }]);
  await b.expectRows([{ id: "me:a::claude:x", host: "me@a" }, { id: "claude:x" }]);
  expect((await a.beckon("focus", "x")).stderr).toMatch(/^"x" fits 2 sessions/);

  const input = [
    { id: 1, method: "mute", params: { session: "b::claude:x" } },
    { id: 2, method: "getRequest", params: { request: requests[0].id } },
  ].map((request) => `${JSON.stringify({ type: "request", ...request })}\n`);
  const [snapshot, ...replies] = lines((await a.exec(BECKON, ["relay"], { input: input.join("") })).stdout);
  expect(snapshot.sessions).toMatchObject([{ id: "claude:x" }]);
  expect(replies.map(({ error }) => error.code).sort()).toEqual(["no-request", "no-session"]);
});

test("no machine is followed twice, and none follows itself", async () => {
  const [box, far] = [sandbox(), sandbox()];
  await box.serve();
  const add = async (name, target) => (await box.beckon("remote", "add", name, "--", ...relayOf(target))).stderr;
  expect(await add("far", far)).toBe("");
  expect(await add("alias", far)).toMatch(/^alias is the same Beckon as far\./);
  expect(await add("me", box)).toMatch(/^me is the same Beckon as this machine's\./);
  expect(JSON.parse((await box.beckon("remote", "list", "--json")).stdout).remotes).toMatchObject([{ name: "far" }]);
});

test("times are corrected for a clock that is hours off, also when it is put right", async () => {
  const [box, far] = [sandbox(), sandbox()];
  const shift = shiftClock(far, -5 * 3_600_000);
  await box.serve();
  await box.beckon("remote", "add", "far", "--", ...relayOf(far));
  await far.agent("a").hook("PermissionRequest", BASH);
  const [[there], [here]] = [await far.expectRows([{}]), await box.expectRows([{}])];
  expect((here.since - there.since) / 3_600_000).toBeCloseTo(5, 2);
  expect(((await box.ask("explain", { session: "a" })).evidence[0].at - there.since) / 3_600_000).toBeCloseTo(5, 2);

  shift(0);
  await far.agent("b").hook("UserPromptSubmit");
  await eventually(async () => {
    const { since } = (await box.rows()).find(({ id }) => id === "far::claude:b");
    expect((Date.now() - since) / 3_600_000).toBeCloseTo(0, 1);
  });
});

test("a request that is too large to relay is refused, and the link stays", async () => {
  const [box, far] = [sandbox(), sandbox()];
  await box.serve();
  await box.beckon("remote", "add", "far", "--", ...relayOf(far));
  // Shown as JSON, this input is escaped twice, which makes it larger than its hook was.
  await attended(far).asks({
    tool_name: "mcp__notes__add",
    tool_input: { note: { text: "\u0001".repeat(1_300_000) } },
  });
  const [{ requests }] = await box.expectRows([{ state: "waiting" }]);
  await expect(box.ask("getRequest", { request: requests[0].id })).rejects.toMatchObject({ code: "too-large" });
  expect((await box.snapshot()).problems).toEqual([]);
});

describe("a relay that misbehaves", () => {
  const ROW = {
    id: "claude:a",
    agent: "claude",
    agentSessionId: "a",
    abilities: [],
    state: "waiting",
    reason: "permission",
    since: 1,
    unseen: false,
    muted: false,
    title: "shop",
    requests: [],
    replyable: false,
    interruptible: false,
  };
  const EMPTY = { type: "snapshot", version: 1, release: "9.0.0", sessions: [], ended: [], problems: [], limits: [] };
  const snapshot = (...sessions) => JSON.stringify({ ...EMPTY, sessions });

  /** It prints whatever is appended to a file, gives one result to every request, and notes what it is sent. */
  async function following(first, result = {}) {
    const box = sandbox();
    const [script, says, heard] = ["relay.cjs", "says", "heard"].map((name) => join(box.root, name));
    const status = {
      release: "9.0.0",
      pid: 1,
      port: null,
      agentsHeardAt: {},
      menuBar: { gaveUp: false },
      node: "v22.0.0",
      nodePath: "/bin/node",
      id: "far",
      remotes: [],
      unreadFolders: [],
    };
    write(says, `${first}\n`);
    write(
      script,
      `const fs = require("fs"); let sent = 0;
      setInterval(() => { const all = fs.readFileSync("${says}"); process.stdout.write(all.subarray(sent)); sent = all.length; }, 20);
      require("readline").createInterface(process.stdin).on("close", process.exit).on("line", (line) => {
        fs.appendFileSync("${heard}", line + "\\n");
        console.log(JSON.stringify({ type: "reply", id: JSON.parse(line).id, result: { ...${JSON.stringify({ ...status, ...result })}, now: Date.now() } }));
      });`,
    );
    await box.serve();
    const added = await box.beckon("remote", "add", "far", "--", process.execPath, script);
    return { box, added, say: (line) => appendFileSync(says, `${line}\n`), heard: () => lines(read(heard)) };
  }

  test("cannot name another host, pose as a local row, or reach the screen", async () => {
    const hostile = {
      ...ROW,
      title: `\x1b]0;x\x07${"y".repeat(1e5)}`,
      cwd: "/a\u202e",
      resumeCommand: "touch x",
      pid: 1,
    };
    const { box } = await following(`Welcome!\nno newline${snapshot(hostile, { ...ROW, id: "b", host: "other" })}`);
    const title = `]0;x ${"y".repeat(154)}…`;
    expect(await box.rows()).toEqual([{ ...ROW, id: "far::claude:a", host: "far", title, cwd: "/a " }]);
    expect((await box.beckon("doctor")).stdout).toContain("• far is followed, but runs Beckon 9.0.0");
  });

  test("has its requests ignored, and its commands are not run", async () => {
    const jump = { reached: "none", confirmed: false, reason: "no terminal", command: "touch ran" };
    const { box, say, heard } = await following(snapshot(ROW), jump);
    const terminal = box.standIn("x-terminal-emulator");
    say(JSON.stringify({ type: "request", id: 1, method: "pause", params: { seconds: 60 } }));
    expect(await box.ask("open", { session: "a" })).toEqual({
      reached: "none",
      confirmed: false,
      reason: "on far, no terminal. There, run: touch ran",
    });
    await sleep(200);
    expect([(await box.snapshot()).pausedUntil, terminal()]).toEqual([undefined, []]);
    expect(new Set(heard().map(({ type }) => type))).toEqual(new Set(["request"]));
  });

  test("has its rows capped", async () => {
    const { box } = await following(snapshot(...Array.from({ length: 1500 }, (_, i) => ({ ...ROW, id: `${i}` }))));
    expect(await box.rows()).toHaveLength(1000);
  });

  test.each([
    ["a message that is too large", "x".repeat(9 * 2 ** 20)],
    ["a snapshot that is not valid", snapshot({ ...ROW, id: "$(id)" })],
  ])("is dropped for %s", async (cause, line) => {
    const { box, say } = await following(snapshot(ROW));
    say(line);
    await eventually(async () =>
      expect(await box.snapshot()).toMatchObject({
        sessions: [{ state: "stale", reason: "disconnected" }],
        problems: [{ message: `There is no link to far: it sent ${cause}.` }],
      }),
    );
  });

  test.each([
    [{ type: "snapshot", version: 2, rows: {} }, "speaks protocol 2, and this Beckon speaks 1"],
    [{ ...EMPTY, release: "0.2.10" }, `is release 0.2.10, and this Beckon needs ${MINIMUM_RELEASE} or later`],
  ])("is not added if it sends %j", async (first, fault) => {
    const { box, added } = await following(JSON.stringify(first));
    expect(added.stderr).toBe(`The Beckon on far ${fault}.\nInstall this release of Beckon there.\n`);
    expect(existsSync(box.paths.remotes)).toBe(false);
  });

  test("is added if it has the minimum release", async () => {
    const { added } = await following(JSON.stringify({ ...EMPTY, release: MINIMUM_RELEASE }));
    expect(added.stdout).toMatch(/^far: connected/);
  });
});

test.each([
  [["add", "--", "-oProxyCommand=x"], 2, "is not a name for a machine"],
  [["add", "a b"], 2, "is not a name for a machine"],
  [["add", "a", "--install", "--", "true"], 2, "on another machine over SSH only"],
  [["add", "a", "--", "no-such-program"], 1, "cannot run no-such-program"],
  [["add", "a", "--", "true"], 1, "the connection ended"],
  [["remove", "a"], 1, 'No machine is named "a"'],
  [["retry", "a"], 1, 'No machine is named "a"'],
])("remote %j is refused, and nothing is stored", async (args, code, message) => {
  const box = sandbox();
  expect(await box.beckon("remote", ...args)).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(existsSync(box.paths.remotes)).toBe(false);
});

test("a list of machines from a newer Beckon is reported, and left as it is", async () => {
  const box = sandbox();
  write(box.paths.remotes, '{"version":2}');
  await box.serve();
  expect((await box.snapshot()).problems).toMatchObject([{ code: "bad-remotes" }]);
  expect((await box.beckon("remote", "add", "a", "--", ...relayOf(box))).code).toBe(1);
  expect(read(box.paths.remotes)).toBe('{"version":2}');
});

test.each([
  ["ssh devbox", { host: "devbox" }],
  ["ssh -At -p 22 -o A=b me@devbox ls -p 1", { host: "me@devbox", port: "22" }],
  ["ssh -vi key devbox -p2222", { host: "devbox", port: "2222" }],
  ["ssh -J bastion -- devbox", { host: "devbox" }],
  ["ssh -fN -L 1:a:2 devbox", undefined],
  ["ssh -W devbox:22 bastion", undefined],
])("`%s` connects to %j", (line, expected) => expect(destinationOf(line.split(" "))).toEqual(expected));

test.each([
  ['{"version":2}', "is not in format 1."],
  ['{"version":1,"remotes":[],}', "is not a valid JSON object."],
  ['{"version":1,"remotes":[{"name":"-x"}]}', "has a wrong value at remotes.0.name."],
])("a list of machines that reads %s is refused with its cause", async (text, cause) => {
  const box = sandbox();
  write(box.paths.remotes, text);
  expect(await box.beckon("remote", "list")).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

testWith(BANNERS, "a remote row is read, replied to and snoozed, and its death is listed and announced", async () => {
  const [near, far] = [sandbox({ config: { alerts: { waiting: false, finished: false } } }), sandbox()];
  const banners = await hearBanners(near);
  await Promise.all([near.serve(), far.serve()]);
  await near.beckon("remote", "add", "far", "--", ...relayOf(far));
  const agent = await withMod(far);
  const [session, reply] = ["far::claude:a", "A line.\n".repeat(1000)];
  await agent.hook("Stop", { last_assistant_message: reply });
  await near.expectRows([{ unseen: true, replyable: true }]);
  expect(await near.ask("show", { session })).toMatchObject({ session: { id: session, host: "far" }, reply });

  const sent = near.ask("reply", { session, text: "Go on" });
  await eventually(() => expect(agent.did()).toEqual(['"Go on"']));
  await agent.hook("UserPromptSubmit");
  expect(await sent).toEqual({ status: "sent" });
  agent.status("waiting");
  await near.expectRows([{ state: "waiting" }]);
  await near.beckon("snooze", "a", "1h");
  await eventually(async () => expect((await near.beckon("count")).stdout).toBe("0\n"));

  agent.host.kill("SIGKILL");
  await eventually(() => expect(banners().join()).toContain("Died: far:shop"));
  expect((await near.snapshot()).ended).toMatchObject([{ id: session, host: "far", how: "died" }]);
  expect((await near.beckon("open", session)).stderr).toContain("Resume it on that machine");
});

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MINIMUM_RELEASE, RELEASE } from "../../../shared/release";
import { attended } from "../../support/crowd";
import { DUNST, startDunst, startWindows, WINDOWS } from "../../support/desktop";
import { filesHolding } from "../../support/files";
import { describeWith } from "../../support/needs";
import { BASH, BECKON, end, eventually, QUIET, read, sandbox, sleep, write } from "../../support/sandbox";
import { devbox, SSH, SSH_TERMINALS } from "../../support/ssh";
import { tmuxServer } from "../../support/tmux";

const ALERTS = { alerts: { sound: false, graceSeconds: 0.1 } };

/** The companion has no SSH agent, as under a login service. */
async function followed(name = "devbox", box = sandbox()) {
  const far = await devbox(box);
  await far.beckon("setup", "--yes", "--no-service");
  const companion = await box.serve();
  const remote = (...args) => box.exec(BECKON, ["remote", ...args], far.withAgent);
  expect(await remote("add", name)).toMatchObject({ code: 0, stdout: expect.stringContaining(`${name}: connected`) });
  return { box, far, companion, remote };
}

describeWith(SSH, "a machine behind sshd", () => {
  test("is installed, followed, answered and removed", async () => {
    const box = sandbox();
    const far = await devbox(box);
    write(join(far.home, ".claude/settings.json"), "{}");
    await box.serve();
    const remote = (...args) => box.exec(BECKON, ["remote", ...args], far.withAgent);
    expect(await remote("add", "devbox")).toMatchObject({
      code: 1,
      stderr: "Beckon is not installed on devbox.\nRun `beckon remote add devbox --install`.\n",
    });
    expect(existsSync(box.paths.remotes)).toBe(false);
    expect(await remote("add", "devbox", "--install")).toMatchObject({ code: 0, stderr: "" });
    expect(existsSync(join(far.home, ".claude/skills/beckon"))).toBe(true);

    const { decision } = await attended(far).asks();
    const [row] = await box.expectRows([{ host: "devbox", state: "waiting", requests: [{ answerable: true }] }]);
    expect(row.id).toBe("devbox::claude:a");
    expect((await box.beckon("list")).stdout).toMatch(/^1 waiting\n.*\nWaiting .* devbox:shop .*Bash: npm test +a\n$/);
    expect((await box.beckon("explain", "a")).stdout).toContain(`beckon answer ${row.requests[0].id} allow|deny`);
    expect((await box.beckon("doctor")).stdout).toContain("✓ devbox is followed.");
    expect((await box.beckon("answer", row.requests[0].id, "allow")).code).toBe(0);
    expect(await decision).toEqual({ behavior: "allow" });
    expect((await box.beckon("answer", row.requests[0].id, "deny")).stderr).toMatch(/^Too late/);

    await box.ask("mute", { session: row.id });
    await box.expectRows([{ muted: true }]);
    expect((await remote("list")).stdout).toMatch(/^devbox: connected to Beckon [\d.]+, 1 session\n$/);
    await remote("remove", "devbox");
    await box.expectRows([]);
    expect(await far.rows()).toMatchObject([{ muted: true }]);
  });

  test("is followed whatever session its host is configured for, and with the user's own IgnoreUnknown", async () => {
    const box = sandbox();
    const far = await devbox(box);
    far.configure(
      "IgnoreUnknown NoSuchOption\nNoSuchOption yes\nSessionType none\nStdinNull yes\nForkAfterAuthentication yes",
    );
    await far.beckon("setup", "--yes", "--no-service");
    await box.serve();
    expect((await box.exec(BECKON, ["remote", "add", "devbox"], far.withAgent)).stdout).toContain("devbox: connected");
  });

  test("a refused login is not tried again, even by the next companion, until the user asks", async () => {
    const { box, far, companion, remote } = await followed("routed");
    far.authorize(false);
    far.network.mend();
    const expectRefusal = () =>
      eventually(async () => expect((await box.snapshot()).problems).toMatchObject([{ code: "remote-refused" }]));
    await expectRefusal();
    expect((await box.beckon("doctor")).stdout).toMatch(
      /✗ The login to routed was refused: .*Permission denied.*\n.*ssh-add.*beckon remote retry routed/,
    );
    const logins = far.logins();
    far.authorize(true);
    await sleep(3000);
    await end(companion);
    await box.serve();
    await expectRefusal();
    await sleep(1000);
    expect(far.logins()).toBe(logins);
    expect((await remote("retry", "routed")).stdout).toContain("routed: connected");
    expect((await box.snapshot()).problems).toEqual([]);

    far.forgetHostKey();
    expect((await remote("add", "devbox")).stderr).toMatch(/Host key verification failed.\nIt was not added/);
  });

  test("doctor tells of an install that has gone, and of one that is too old, which it updates", async () => {
    const { box, far } = await followed("routed");
    const expectFinding = (text) => eventually(async () => expect((await box.beckon("doctor")).stdout).toContain(text));
    rmSync(far.paths.launcher);
    far.network.mend();
    await expectFinding("✗ Beckon is not installed on routed.\n  Run `beckon remote add routed --install`.");
    const snapshot = JSON.stringify({ type: "snapshot", version: 1, release: "0.2.0", sessions: [] });
    write(far.paths.launcher, `#!/bin/sh\necho '${snapshot}'; exec cat >/dev/null`, 0o755);
    await expectFinding(
      `✗ The Beckon on routed is release 0.2.0, and this Beckon needs ${MINIMUM_RELEASE} or later.\n  Run \`beckon remote add routed --install\`.`,
    );

    // Manage Beckon's button carries out the finding's action.
    const { findings } = JSON.parse((await box.beckon("doctor", "--json")).stdout);
    const { action } = findings.find(({ message }) => message.includes("0.2.0"));
    expect(action).toEqual({ name: "update-remote", remote: "routed" });
    await box.exec(BECKON, ["manage"], { input: JSON.stringify({ ask: "apply", steps: [{ action }] }) });
    expect((await box.ask("status")).remotes).toMatchObject([{ connected: true, release: RELEASE }]);
  });
});

describeWith([...SSH, ...DUNST], "a link that is lost", () => {
  test("makes its rows stale, and comes back with no second alert", async () => {
    const box = sandbox({ config: ALERTS });
    const dunst = await startDunst(box);
    const { far, companion } = await followed("routed", box);
    await far.agent("idle").hook("SessionStart");
    await far.agent("busy").hook("UserPromptSubmit");
    await attended(far).asks();
    const rows = await box.expectRows([{ requests: [{ answerable: true }] }, { state: "idle" }, { state: "running" }]);
    await dunst.expectDisplayed(1);

    for (const fault of [far.network.cut, far.network.silence]) {
      fault();
      const stale = { state: "stale", reason: "disconnected" };
      await box.expectRows([{ state: "idle" }, { ...stale, note: "was waiting" }, { ...stale, note: "was running" }]);
      expect((await box.snapshot()).problems).toMatchObject([{ code: "remote-lost" }]);
      expect((await box.beckon("answer", rows[0].requests[0].id, "allow")).stderr).toMatch(
        /^There is no link to routed/,
      );
      await dunst.expectDisplayed(0);
      far.network.mend();
      await box.expectRows(rows);
    }
    await end(companion);
    await box.serve();
    await box.expectRows(rows);
    await sleep(1000);
    expect(await dunst.history()).toEqual([["Needs permission: routed:shop", "Claude Code\nBash: npm test"]]);
    expect(filesHolding(box.paths.home, "npm test")).toEqual([]);
  }, 90_000);
});

describeWith([...SSH_TERMINALS, ...DUNST, ...WINDOWS, "tmux", "xprintidle"], "a jump to another machine", () => {
  async function desk(name = "devbox", config = QUIET) {
    const box = sandbox({ config });
    const dunst = await startDunst(box);
    const windows = await startWindows(box);
    const { far } = await followed(name, box);
    const server = tmuxServer(far);
    const pane = await server.pane(["new-session", "-s", "agents"]);
    await server.pane(["new-session", "-s", "other"]);
    const views = () => server.tmux("list-clients", "-F", "#{session_name}");
    const ssh = (...args) => windows.xterm(["env", `SSH_AUTH_SOCK=${far.withAgent.env.SSH_AUTH_SOCK}`, "ssh", ...args]);
    async function attach(host, session) {
      const tab = await ssh("-t", host, `tmux -S '${server.socket}' attach -t ${session}`);
      await eventually(async () => expect(await views()).toContain(session));
      return tab;
    }
    return { box, far, dunst, ...windows, server, agent: far.agent("a", { pid: pane.pid }), views, ssh, attach };
  }

  test("selects the pane and raises the very tab that shows it, which is then quiet", async () => {
    const { box, dunst, agent, server, views, ssh, attach, active, raise } = await desk("devbox", ALERTS);
    const own = await attach("another-name", "other");
    const idle = await ssh("devbox", "sleep 600");
    // Someone at that machine's own screen keeps their view.
    await server.attach("agents");
    agent.status("idle");
    await box.expectRows([{}]);

    expect(await box.ask("focus", { session: "a" })).toEqual({
      reached: "pane",
      confirmed: true,
      reason: "on devbox, tmux pane agents:0.0 in an SSH connection; here, xterm",
    });
    expect([await active(), await views()]).toEqual([own.window, "agents\nagents"]);
    agent.status("waiting");
    await sleep(2500);
    await dunst.expectDisplayed(0);
    await raise(idle);
    await dunst.expectDisplayed(1);
    expect((await box.beckon("next")).code).toBe(0);
    expect(await active()).toBe(own.window);
  });

  test("behind a router it takes the only tab, and does not guess among several", async () => {
    const { box, agent, ssh, attach, xterm, active } = await desk("routed");
    agent.status("waiting");
    await box.expectRows([{}]);
    const [own] = [await attach("routed", "other"), await xterm()];
    expect(await box.ask("next")).toMatchObject({ reached: "pane", confirmed: false });
    expect(await active()).toBe(own.window);

    const second = await ssh("routed", "sleep 600");
    expect((await box.ask("next")).obstacle).toBe("Beckon cannot tell which of 2 SSH connections here it is in");
    expect(await active()).toBe(second.window);
  });

  test("with no tab, it offers one that attaches there", async () => {
    const { box, far, agent, views, xterm } = await desk();
    agent.status("waiting");
    await box.expectRows([{}]);
    const { reached, command } = await box.ask("next");
    expect([reached, command]).toEqual(["none", expect.stringMatching(/^ssh -t devbox /)]);
    await xterm(["env", `SSH_AUTH_SOCK=${far.withAgent.env.SSH_AUTH_SOCK}`, "sh", "-c", command]);
    await eventually(async () => expect(await views()).toBe("agents"));
  });

  test("a client that is attached from elsewhere is left alone, and a plain tab is not taken for it", async () => {
    const { box, far, agent, server, views, ssh } = await desk();
    const elsewhere = ["-tt", "devbox", `TERM=xterm tmux -S '${server.socket}' attach -t other`];
    box.background(join(box.bin, "ssh"), elsewhere, { ...far.withAgent, stdio: ["pipe", "ignore", "ignore"] });
    await eventually(async () => expect(await views()).toBe("other"));
    await ssh("devbox", "sleep 600");
    agent.status("waiting");
    await box.expectRows([{}]);
    expect(await box.ask("next")).toMatchObject({ reached: "none", command: expect.stringMatching(/^ssh -t devbox /) });
    expect(await views()).toBe("other");
  });

  test("a session that is in no multiplexer is reached by its tab", async () => {
    const { box, far, ssh, xterm, active } = await desk();
    const file = join(far.root, "pid");
    const [own] = [await ssh("-t", "devbox", `echo $$ > ${file}; exec sleep 600`), await xterm()];
    await far.agent("b", { pid: await eventually(() => JSON.parse(read(file))) }).hook("PermissionRequest", BASH);
    await box.expectRows([{}]);
    expect(await box.ask("next")).toMatchObject({ reached: "window", confirmed: true });
    expect(await active()).toBe(own.window);
  });
});

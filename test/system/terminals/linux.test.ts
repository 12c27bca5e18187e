import { chmodSync, copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { shellCommand } from "../../../shared/text";
import { DUNST, startDunst, startWindows, WINDOWS } from "../../support/desktop";
import { describeWith } from "../../support/needs";
import { BASH, BECKON, end, eventually, onCleanup, QUIET, read, sandbox, sleep, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

const ALERTS = { alerts: { sound: false, graceSeconds: 0.1, shortTurnSeconds: 0 } };
/** Longer than a wait takes to be looked at and alerted. */
const QUIET_MS = 2500;

const isInView = async (box, { id }) => (await box.ask("reach", { session: id, checkView: true })).inView;

/** The companion runs as a login service does: with no display, no locale and next to no PATH. */
async function desktop(config = ALERTS) {
  const box = sandbox({ config });
  const dunst = await startDunst(box);
  const windows = await startWindows(box);
  box.background(BECKON, ["serve"], { env: { DISPLAY: undefined, PATH: `${box.bin}:${dirname(process.execPath)}` } });
  await eventually(box.snapshot);
  return { box, dunst, ...windows };
}

/** A session that is known from its pid file alone. */
async function agentIn(box, { pid }, status = "idle") {
  const agent = box.agent(`a${pid}`, { pid });
  agent.status(status);
  await eventually(() => box.ask("explain", { session: agent.id }));
  return { ...agent, jump: () => box.ask("focus", { session: agent.id }) };
}

test("a background session says that it has no terminal, and how to open it", async () => {
  const box = sandbox();
  box.agent("a").status("waiting", { kind: "bg", jobId: "job1" });
  await box.serve();
  expect(await box.ask("next")).toMatchObject({
    reached: "none",
    reason: "it has no terminal",
    command: "claude attach job1",
  });
  expect((await box.beckon("doctor")).stdout).toContain(
    "A jump to shop would get nowhere: it has no terminal.\n  Open it with `beckon open claude:a`.",
  );
});

describeWith([...DUNST, ...WINDOWS, "tmux", "xprintidle", "script"], "xterm on X11", () => {
  test("has its window raised, and is quiet only while it is in front", async () => {
    const { box, dunst, xterm, active, raise } = await desktop();
    const [own, other] = [await xterm(), await xterm()];
    const agent = await agentIn(box, own);
    expect((await box.beckon("doctor")).stdout).toContain("✓ A jump to shop would reach the window: xterm.");
    expect(await active()).toBe(other.window);
    expect(await agent.jump()).toEqual({ reached: "window", confirmed: true, reason: "xterm" });
    expect(await active()).toBe(own.window);

    await agent.hook("Stop");
    await box.expectRows([{ reason: "finished", unseen: false }]);
    agent.status("waiting");
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(0);
    await raise(other);
    await dunst.expectDisplayed(1);
    expect(await dunst.history()).toHaveLength(1);
  });

  test("is left again by `back`, is passed over while in front, and its turn is seen when the user looks", async () => {
    const { box, xterm, active, raise } = await desktop(QUIET);
    const [a, b, work] = [await xterm(), await xterm(), await xterm()];
    const [first, second] = [await agentIn(box, a, "waiting"), await agentIn(box, b, "waiting")];
    await raise(a);
    expect((await box.ask("next")).session.id).toBe(second.id);
    await raise(work);
    await first.jump();
    await second.jump();
    expect(await box.ask("back")).toEqual({ reached: "window", confirmed: true, reason: "your window" });
    expect(await active()).toBe(work.window);

    for (const agent of [first, second]) {
      agent.status("idle");
      await agent.hook("Stop");
    }
    await box.expectRows([{ unseen: true }, { unseen: true }]);
    await raise(a);
    await box.expectRows([
      { id: second.id, unseen: true },
      { id: first.id, unseen: false },
    ]);
  });

  test("is not in view while the screen is locked, or the user is away", async () => {
    const { box, xterm } = await desktop();
    const agent = await agentIn(box, await xterm());
    expect(await isInView(box, agent)).toBe(true);
    box.standIn("loginctl", "echo LockedHint=yes");
    expect(await isInView(box, agent)).toBe(false);
    box.standIn("loginctl", "echo LockedHint=no");
    await box.beckon("config", "set", "alerts.awaySeconds", "0.1");
    await eventually(async () => expect(await isInView(box, agent)).toBe(false));
  });

  test("tmux is reached through its clients, not through the terminal that started it", async () => {
    const { box, xterm, active, raise } = await desktop();
    const server = tmuxServer(box);
    const tmux = shellCommand(...server.attachCommand("").slice(0, -3));
    const starter = await xterm([
      "sh",
      "-c",
      `${tmux} new -d -s agents 'exec sleep 600'; ${tmux} new -d -s work; exec sleep 600`,
    ]);
    await eventually(() => server.tmux("has-session", "-t", "work"));
    const agent = await agentIn(box, await server.pane(["new-window", "-t", "agents:"]));
    const onAgents = await xterm(server.attachCommand("agents"));
    const onWork = await xterm(server.attachCommand("work"));
    await eventually(async () => expect((await server.tmux("list-clients")).split("\n")).toHaveLength(2));

    await raise(starter);
    expect(await agent.jump()).toEqual({ reached: "pane", confirmed: true, reason: "tmux pane agents:1.0 in xterm" });
    expect([await active(), await isInView(box, agent)]).toEqual([onAgents.window, true]);
    await raise(onWork);
    expect(await isInView(box, agent)).toBe(false);

    // A second client on the pane counts as much as the first.
    await xterm(server.attachCommand("agents"));
    await eventually(async () => expect(await isInView(box, agent)).toBe(true));
    await raise(onAgents);
    expect(await isInView(box, agent)).toBe(true);
    await server.tmux("select-window", "-t", "agents:0");
    expect(await isInView(box, agent)).toBe(false);
  });

  test("a pane is not in view behind a chooser or a popup, or with its client suspended", async () => {
    const { box, xterm } = await desktop();
    const server = tmuxServer(box);
    const pane = await server.pane(["new-session", "-s", "main"]);
    await xterm(["sh", "-mc", `${shellCommand(...server.attachCommand("main"))}; exec sleep 600`]);
    const agent = await agentIn(box, pane);
    await eventually(async () => expect(await isInView(box, agent)).toBe(true));
    await server.tmux("choose-tree", "-t", pane.id);
    expect(await isInView(box, agent)).toBe(false);
    await server.tmux("send-keys", "-t", pane.id, "q");
    box.background("tmux", ["-S", server.socket, "display-popup", "-E", "sleep 600"]);
    await eventually(async () => expect(await isInView(box, agent)).toBe(false));
    await server.tmux("display-popup", "-C");
    await eventually(async () => expect(await isInView(box, agent)).toBe(true));
    await server.tmux("suspend-client");
    expect([await isInView(box, agent), (await agent.jump()).reached]).toEqual([false, "none"]);
  });

  test("tmux inside tmux is followed outwards, though TMUX was emptied for it", async () => {
    const { box, xterm } = await desktop();
    const [inner, outer] = [tmuxServer(box, "inner"), tmuxServer(box, "outer")];
    const agent = await agentIn(box, await inner.pane(["new-session", "-s", "in"]));
    await outer.pane(["new-session", "-s", "out"], `TMUX= ${shellCommand(...inner.attachCommand("in"))}; :`);
    await xterm(outer.attachCommand("out"));
    await eventually(async () =>
      expect((await agent.jump()).reason).toBe("tmux pane in:0.0 in tmux pane out:0.0 in xterm"),
    );
  });

  test("behind a program that has terminals of its own, it is raised but never taken to be in view", async () => {
    const { box, opens } = await desktop();
    copyFileSync(findOnPath("script"), join(box.bin, "screen"));
    const own = await opens((args) =>
      box.background("xterm", ["-e", "screen", "-qc", `exec ${shellCommand(...args)}`, "/dev/null"]),
    );
    const agent = await agentIn(box, own);
    expect([(await agent.jump()).reached, await isInView(box, agent)]).toEqual(["window", false]);
  });

  test("one that was only started from a pane is raised itself", async () => {
    const { box, xterm, opens, active } = await desktop();
    const fromPane = (args) =>
      tmuxServer(box).pane(["new-session"], `xterm -e env TMUX="$TMUX" ${shellCommand(...args)}; :`);
    const own = await opens(fromPane);
    await xterm();
    expect(await (await agentIn(box, own)).jump()).toMatchObject({ reached: "window", reason: "xterm" });
    expect(await active()).toBe(own.window);
  });

  test("`beckon open` attaches a detached session in the chosen terminal, and `back` leaves it", async () => {
    const box = sandbox({ config: { terminal: "xterm", alerts: { waiting: false } } });
    await startDunst(box);
    const { xterm, active } = await startWindows(box);
    await box.serve();
    const work = await xterm();
    const server = tmuxServer(box);
    await server.pane(["new-session"]);
    const pane = await server.pane(["new-window"]);
    const agent = await agentIn(box, pane);
    expect(await box.beckon("open", agent.id)).toMatchObject({ code: 0, stdout: "Jumped to shop: a new terminal\n" });
    await eventually(async () => expect(await server.tmux("list-clients", "-F", "#{pane_id}")).toBe(pane.id));
    await eventually(async () => expect(await active()).not.toBe(work.window));
    await box.ask("back");
    expect(await active()).toBe(work.window);
  });

  test("the walkthrough leads through count, banner, click, jump and withdrawal", async () => {
    const { box, dunst, xterm, active } = await desktop();
    const server = tmuxServer(box);
    const pane = await server.pane(["new-session", "-s", "main", "-x", "150", "-y", "50"], "exec sh");
    const own = await xterm(server.attachCommand("main"));
    const type = (text) => server.tmux("send-keys", "-t", pane.id, text, "Enter");
    const shows = (text) =>
      eventually(async () =>
        expect(await server.tmux("capture-pane", "-pJ", "-S", "-50", "-t", pane.id)).toMatch(text),
      );

    await type(`${shellCommand(BECKON)} doctor --walkthrough; echo "exit $?"`);
    await shows(/counts 1 waiting[^]*Did a banner appear/);
    await dunst.expectDisplayed(1);
    await type("y");
    await shows("then click the banner");
    await xterm();
    await dunst.click();
    await shows("Did it bring you back here");
    expect(await active()).toBe(own.window);
    await type("y");
    await dunst.expectDisplayed(1);
    await shows("Did it go");
    await dunst.expectDisplayed(0);
    await type("y");
    await shows(
      /Count: ok.*\nBanner: ok\s+Click: ok\s+Jump: ok \(reached pane: tmux pane main:0.0 in xterm\)\s+Quiet: ok \(this session is seen.*\nWithdrawal: ok\s+exit 0/,
    );
    expect(await box.rows()).toEqual([]);
  });
});

describeWith([...DUNST, ...WINDOWS, "tmux", "kitty"], "kitty", () => {
  const start = (box, options) => (args) =>
    box.background("kitty", ["--config", "NONE", ...options, ...args], {
      env: { LIBGL_ALWAYS_SOFTWARE: "1", LANG: "C.UTF-8" },
    });

  test("with tmux inside, a hidden tab is raised, and quiet holds only while it is in view", async () => {
    const { box, dunst, opens, xterm, active } = await desktop();
    const server = tmuxServer(box);
    await server.pane(["new-session", "-s", "main"]);
    const agent = await agentIn(box, await server.pane(["new-window"]));
    const socket = `unix:${box.root}/kitty`;
    const own = await opens(
      start(box, ["-o", "allow_remote_control=socket-only", "--listen-on", socket]),
      server.attachCommand("main"),
    );
    const kitty = async (...args) => (await box.exec("kitty", ["@", "--to", socket, ...args])).stdout;
    const frontTab = async () => JSON.parse(await kitty("ls"))[0].tabs.findIndex(({ is_focused }) => is_focused);
    await kitty("launch", "--type=tab", "sleep", "600");
    expect(await frontTab()).toBe(1);
    await xterm();

    expect(await agent.jump()).toEqual({
      reached: "pane",
      confirmed: true,
      reason: "tmux pane main:1.0 in its tab in kitty",
    });
    await eventually(async () => expect([await active(), await frontTab()]).toEqual([own.window, 0]));
    await agent.hook("PermissionRequest", BASH);
    await sleep(QUIET_MS);
    await dunst.expectDisplayed(0);
    await kitty("focus-tab", "--match", "index:1");
    await dunst.expectDisplayed(1);

    await agent.jump();
    expect((await box.ask("back")).reason).toBe("tmux pane main:1.0, then your tab in kitty, then your window");
    expect(await frontTab()).toBe(1);
  }, 120_000);

  test("with remote control off, the window is raised, the setting is named, and it always alerts", async () => {
    const { box, opens, xterm, active } = await desktop();
    const own = await opens(start(box, []));
    await xterm();
    const agent = await agentIn(box, own);
    expect(await agent.jump()).toMatchObject({
      reached: "window",
      confirmed: true,
      reason: expect.stringMatching(/^kitty, but kitty's remote control is off/),
    });
    expect([await active(), await isInView(box, agent)]).toEqual([own.window, false]);
  }, 120_000);
});

describeWith(["sway", "swaymsg", "foot"], "a terminal on sway", () => {
  test("has its window focused, on another workspace too", async () => {
    const box = sandbox();
    const runtime = join(box.root, "run");
    mkdirSync(runtime);
    write(join(runtime, "config"), "xwayland disable\n");
    // sway refuses to run as root, and only root can read another account's environment, as this does.
    const account = process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
    if (account.length) for (const folder of [box.root, runtime]) chmodSync(folder, 0o777);
    // A copy has no capabilities, which a container may refuse to grant.
    copyFileSync(findOnPath("sway"), join(runtime, "sway"));
    const env = {
      XDG_RUNTIME_DIR: runtime,
      HOME: runtime,
      LANG: "C.UTF-8",
      WLR_BACKENDS: "headless",
      WLR_RENDERER: "pixman",
      WLR_LIBINPUT_NO_DEVICES: "1",
    };
    const compositor = box.background("env", [...account, join(runtime, "sway"), "-c", join(runtime, "config")], {
      env,
    });
    onCleanup(() => end(compositor, "SIGTERM"));
    const socket = await eventually(() =>
      join(
        runtime,
        readdirSync(runtime).find((name) => name.startsWith("sway-ipc")),
      ),
    );
    const swaymsg = async (...args) => (await box.exec("swaymsg", ["-s", socket, ...args])).stdout;
    const workspace = async () => JSON.parse(await swaymsg("-t", "get_workspaces")).find(({ focused }) => focused).name;

    await eventually(workspace);
    write(join(runtime, "agent"), `echo $$ > ${runtime}/pid; exec sleep 600`);
    await swaymsg(`exec foot sh ${runtime}/agent`);
    await eventually(async () => expect(await swaymsg("-t", "get_tree")).toContain('"app_id": "foot"'));
    await box.serve();
    const agent = await agentIn(box, {
      pid: await eventually(() => Number(read(join(runtime, "pid")).match(/\d+/)[0])),
    });
    await swaymsg("workspace 2");
    await swaymsg("exec foot sleep 600");
    await eventually(async () => expect((await swaymsg("-t", "get_tree")).match(/"app_id": "foot"/g)).toHaveLength(2));
    expect(await isInView(box, agent)).toBe(false);
    expect(await agent.jump()).toEqual({ reached: "window", confirmed: true, reason: "foot" });
    expect([await workspace(), await isInView(box, agent)]).toEqual(["1", true]);
    expect([(await box.ask("back")).reached, await workspace()]).toEqual(["window", "2"]);
  });
});

import { join } from "node:path";
import { peekState } from "../../../companion/config/state-file";
import { findOnPath } from "../../../companion/system/run";
import { shellCommand } from "../../../shared/text";
import { writeLauncher } from "../../support/launcher";
import { REFUSED, say } from "../../support/mac";
import { describeWith } from "../../support/needs";
import { load } from "../../support/raycast";
import { showHUD } from "../../support/raycast-api";
import { BECKON, eventually, onCleanup, pretendMac, sandbox } from "../../support/sandbox";
import { terminal, tmuxServer } from "../../support/tmux";

// A real companion on its macOS paths, among real processes none of whose environments can be read.

const TERMINAL = "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal";

/** A session that is known only from its pid file waits in tmux, whose client is in a tab of "Terminal". */
async function waitInTerminal() {
  const box = sandbox();
  pretendMac(box);
  const server = tmuxServer(box);
  const pane = await server.pane(["new-session", "-s", "agents"]);
  await server.pane(["new-session", "-s", "work"]);

  // A second tmux, under Terminal's name, makes the tty.
  const terminalApp = (...args) =>
    box.exec(findOnPath("tmux"), ["-f", "/dev/null", "-S", join(box.root, "terminal"), ...args], {
      argv0: TERMINAL,
      env: { SHELL: "/bin/sh" },
    });
  onCleanup(() => terminalApp("kill-server"));
  const attach = `exec env -u TMUX ${shellCommand(...server.attachCommand("work"))}`;
  const tty = (await terminalApp("new-session", "-d", "-P", "-F", "#{pane_tty}", attach)).stdout.trim();
  const view = () => server.tmux("list-clients", "-F", "#{pane_id}");
  await eventually(async () => expect(await view()).not.toBe(""));

  box.agent("a", { pid: pane.pid }).status("waiting");
  const companion = await box.serve();
  // The companion notes the terminal, and with that the socket of tmux.
  await eventually(() => expect(peekState(box.paths.state).usualTerminal).toBe("terminal"));
  const answer = `case $2 in *"front window"*) echo ${tty} ;; *) echo found ;; esac`;
  return { box, companion, server, pane, tty, view, answer };
}

describeWith(["tmux", "lsof"], "a jump on a Mac", () => {
  test("lands on the pane and the tab, reads the process table once, and asks each program once what is in front", async () => {
    const { box, companion, pane, tty, view, answer } = await waitInTerminal();
    const osascript = box.standIn("osascript", answer);
    box.standIn("lsappinfo", say('ASN:0x0-0x1: bundleID="a.b"\nbundle path="/A.app"\npid = 1'));
    async function programsOfJump() {
      const { length } = box.programsOf(companion);
      const jump = await box.ask("next");
      expect(jump).toMatchObject({
        reached: "pane",
        confirmed: true,
        reason: "tmux pane agents:0.0 in its tab in Terminal",
      });
      return box.programsOf(companion).slice(length);
    }
    const jumping = ["tmux", "osascript", "osascript"];
    expect(await programsOfJump()).toEqual(["ps", "tmux", "lsappinfo", "lsappinfo", ...jumping]);
    expect([await view(), osascript()[0].at(-1)]).toEqual([pane.id, tty]);
    // Whether the user has moved since is asked while the process table is being read.
    const second = await programsOfJump();
    expect(second.splice(-3)).toEqual(jumping);
    expect(second.sort()).toEqual(["lsappinfo", "lsappinfo", "osascript", "ps", "tmux", "tmux"]);
  });

  test.each([
    ["`beckon next`", async (box) => (await box.exec(BECKON, ["next"])).stdout],
    ["the launcher", async (box) => (await box.exec(writeLauncher(box), ["next"])).stdout],
    ["`beckon focus`", async (box) => (await box.exec(BECKON, ["focus", "a"])).stdout],
    ["Raycast", (box) => load("jump-to-waiting-agent", box)().then(() => showHUD.mock.calls[0][0])],
  ])("that the companion is refused is made by a child of %s", async (_, jump) => {
    const { box, answer } = await waitInTerminal();
    // As macOS does, it judges by what the script descends from.
    const osascript = box.standIn(
      "osascript",
      `[ $PPID != ${(await box.ask("status")).pid} ] || { ${REFUSED}; }; ${answer}`,
    );
    expect((await jump(box)).trim()).toBe("Jumped to shop: tmux pane agents:0.0 in its tab in Terminal");
    expect(osascript()).toHaveLength(3);
    // The caller's permission is not the companion's, which still must not look in the background.
    expect((await box.ask("reach", { session: "a", checkView: true })).inView).toBe(false);
    expect(osascript()).toHaveLength(3);
  });

  test("for a client that runs no scripts, a refusal is named and no script is sent", async () => {
    const { box } = await waitInTerminal();
    box.standIn("osascript", REFUSED);
    const input = JSON.stringify({ type: "request", id: 1, method: "next" });
    const lines = (await box.exec(BECKON, ["relay"], { input })).stdout.trim().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { type: "snapshot" },
      { result: { reached: "pane", obstacle: expect.stringMatching(/^macOS does not let Beckon control Terminal/) } },
    ]);
  });
});

test("a sweep of twenty sessions reads the process table once", async () => {
  const box = sandbox();
  pretendMac(box);
  for (let i = 0; i < 20; i++) box.agent(`a${i}`).status("busy");
  const first = await box.serve();
  const readings = (companion) => box.programsOf(companion).filter((name) => name === "ps").length;
  // The others are for the companion's own lock, for how the sessions were started, and for the newest one's terminal.
  await eventually(async () => expect([(await box.rows()).length, readings(first)]).toEqual([20, 4]));

  await box.beckon("stop");
  // Now the stored sessions are swept as well, and their terminal is known.
  const second = await box.serve();
  expect([(await box.rows()).length, readings(second)]).toEqual([20, 4]);
});

describeWith(["tmux", "lsof"], "the walkthrough on a Mac", () => {
  test("reports how the companion's Node is signed", async () => {
    const box = sandbox();
    pretendMac(box);
    const details = "CodeDirectory v=20500 flags=0x10000(runtime) hashes=9+7\nTeamIdentifier=HX7739G8FX";
    const codesign = box.standIn("codesign", `${say(details)} >&2; ${say("[Key] com.apple.security.cs.allow-jit")}`);
    await box.serve();
    const screen = await terminal(box, [BECKON, "doctor", "--walkthrough"]);
    await screen.shows("Did a banner appear");
    await screen.press("n", "Enter");
    await screen.shows("; flags=0x10000(runtime); TeamIdentifier=HX7739G8FX; Apple Events entitlement: no", 20_000);
    expect(codesign()).toEqual([["-dv", "--entitlements", "-", process.execPath]]);
  });
});

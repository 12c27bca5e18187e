import { join } from "node:path";
import { orUndefined } from "../../shared/errors";
import { shellCommand } from "../../shared/text";
import { end, eventually, onCleanup } from "./sandbox";

/** A private tmux server. */
export function tmuxServer(box, name = "tmux, private") {
  const socket = join(box.root, name);
  const base = ["-u", "-f", "/dev/null", "-S", socket];
  onCleanup(() => box.exec("tmux", [...base, "kill-server"]));

  async function tmux(...args) {
    const { code, stdout, stderr } = await box.exec("tmux", [...base, ...args], { env: { SHELL: "/bin/sh" } });
    if (code) throw new Error(`tmux ${args[0]}: ${stderr}`);
    return stdout.trimEnd();
  }

  const clients = async () =>
    (await tmux("list-clients", "-F", "#{client_tty} #{session_name} #{pane_id}")).split("\n").filter(Boolean);
  let terminals, reaping;

  /**
   * Debian's tmux can miss the exit of a pane's process while it updates utmp, and leaves a zombie until its next
   * SIGCHLD. On its macOS paths Beckon looks for zombies too seldom for a test to wait.
   */
  function keepReaping(pid) {
    const timer = setInterval(() => orUndefined(() => process.kill(pid, "SIGCHLD")), 500).unref();
    onCleanup(() => clearInterval(timer));
    return timer;
  }

  return {
    socket,
    tmux,
    attachCommand: (session) => ["tmux", ...base, "attach", "-t", session],

    /** Runs `new-session`, `new-window` or `split-window` in the background, and returns the new pane. */
    async pane(args, command = "exec sleep 600") {
      const format = "#{pane_id} #{pane_pid} #{pid}";
      const [id, pid, serverPid] = (await tmux(...args, "-d", "-P", "-F", format, command)).split(" ");
      if (box.isMac) reaping ??= keepReaping(Number(serverPid));
      return { id, pid: Number(pid) };
    },

    /** Attaches a real client. Its terminal is a pane of a second server, which it is not told about. */
    async attach(session) {
      terminals ??= tmuxServer(box, `${name} terminals`);
      const command = `exec ${shellCommand("env", "-u", "TMUX", "-u", "TMUX_PANE", ...this.attachCommand(session))}`;
      const tty = await terminals.tmux("new-session", "-d", "-P", "-F", "#{pane_tty}", command);
      const view = async () => (await clients()).find((line) => line.startsWith(`${tty} `))?.slice(tty.length + 1);
      await eventually(async () => expect(await view()).toBeDefined());
      return { view };
    },
  };
}

const thenExitStatus = (command) => `trap : INT; ${shellCommand(...command)}; echo "exit $?"; exec sleep 600`;

/** Runs a command on a real terminal, which the test can read and type in. Its exit status is printed after it. */
export async function terminal(box, command, { columns = 160, cwd = box.root } = {}) {
  const server = tmuxServer(box, `terminal ${Math.random().toString(36).slice(2, 6)}`);
  const size = ["-x", `${columns}`, "-y", "50"];
  const pane = await server.pane(["new-session", "-s", "main", "-c", cwd, ...size], thenExitStatus(command));
  const text = (...flags) => server.tmux("capture-pane", "-p", "-J", ...flags, "-t", pane.id);
  return {
    server,
    pane,
    text,
    press: (...keys) => server.tmux("send-keys", "-t", pane.id, ...keys),
    shows: (expected, limitMs = undefined) => eventually(async () => expect(await text()).toMatch(expected), limitMs),
  };
}

/** As `terminal`, with no tmux among the command's ancestors or variables. A pane only draws what its terminal prints. */
export async function plainTerminal(box, command, { cwd = box.root } = {}) {
  const [input, output] = ["in", "out"].map((way) => join(box.root, `${way}-${crypto.randomUUID()}`));
  await box.exec("mkfifo", [input, output]);
  const { text, press, shows } = await terminal(box, [
    "sh",
    "-c",
    'stty raw -echo; cat "$1" & exec cat >"$0"',
    input,
    output,
  ]);
  const inside = `stty cols 160 rows 50; ${thenExitStatus(command)}`;
  const env = { ...box.env, TERM: "xterm-256color", SHELL: "/bin/sh" };
  const owner = box.background("sh", ["-c", 'exec script -qfc "$0" /dev/null <"$1" >"$2"', inside, input, output], {
    cwd,
    env,
  });
  return { text, press, shows, close: () => end(owner) };
}

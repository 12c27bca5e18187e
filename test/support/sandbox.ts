import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stopCompanion } from "../../companion/setup/companion-process";
import { hookScript } from "../../companion/setup/hook-script";
import { withClient } from "../../shared/client";
import { beckonPaths } from "../../shared/paths";
import { shellCommand } from "../../shared/text";

export { BASH } from "./calls";
export { sleep };
export const ROOT = join(__dirname, "../..");
export const BECKON = join(ROOT, "dist/beckon.js");
export const QUIET = { alerts: { waiting: false, finished: false, failed: false } };

const OUT_OF_BOUNDS = "launchctl systemctl loginctl open xdg-open osascript lsappinfo ioreg afplay".split(" ");
const IS_LINUX = existsSync("/proc/self/stat");

const cleanups = [];
export const onCleanup = (cleanup) => cleanups.push(cleanup);
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}
// The benchmark uses this rig outside jest.
globalThis.afterEach?.(cleanUp);

/** Repeats an assertion until it holds. The limit is only there to end a test that has failed. */
export async function eventually(assertion, limitMs = 15_000) {
  const deadline = Date.now() + limitMs;
  // Each try takes processor time from what it waits for.
  for (let pause = 40; ; await sleep(pause), pause = Math.min(pause * 1.5, 250)) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function write(file, content, mode = 0o644) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content), { mode });
}

export const read = (file) => readFileSync(file, "utf8");

/** Tries again if a companion or an agent writes into the folder meanwhile. */
export const removeInUse = (folder) => eventually(() => rmSync(folder, { recursive: true, force: true }));

export async function end(child, signal = "SIGKILL") {
  if (child.exitCode !== null || child.signalCode) return;
  child.kill(signal);
  await once(child, "exit");
}

/** A throwaway home, awkwardly named, in which the built `beckon` runs with a clean environment. */
export function sandbox({ config = QUIET, env: extraEnv = {} } = {}) {
  const root = realpathSync(mkdtempSync("/tmp/beckon-"));
  const home = join(root, "o'neil é");
  const bin = join(root, "bin");
  const paths = beckonPaths(join(home, ".beckon"));
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(":");
  const env = {
    HOME: home,
    PATH,
    BECKON_RAYCAST: join(home, "Applications/Raycast.app"),
    BECKON_EDITOR_PATH: bin,
    BECKON_TEST_ROOT: root,
    BECKON_TEST_RUNNER: `${process.pid}`,
    ...extraEnv,
  };
  mkdirSync(home);
  if (config) write(paths.config, config);
  onCleanup(async () => {
    // A lock names its holder in the terms of the platform that the holder believes it is on.
    const isPretending = box.isMac && process.platform !== "darwin";
    if (isPretending && (await snapshot().catch(() => false))) await exec(BECKON, ["stop"]);
    await stopCompanion(paths);
    // An agent whose pane has just been closed may still be writing.
    await removeInUse(root);
  });

  /** In a session of its own, so that it does not share the developer's terminal. */
  async function exec(file, args = [], { input = "", ...options } = {}) {
    const child = spawn(file, args, { cwd: root, detached: true, ...options, env: { ...env, ...options.env } });
    let inputError;
    child.stdin.on("error", (error) => (inputError = error.code)).end(input);
    const closed = once(child, "close").then(
      ([status]) => status,
      (error) => error.code,
    );
    const [code, stdout, stderr] = await Promise.all([closed, text(child.stdout), text(child.stderr)]);
    return { code, stdout, stderr, inputError };
  }

  function background(file, args, options = {}) {
    const child = spawn(file, args, { cwd: root, stdio: "ignore", ...options, env: { ...env, ...options.env } });
    onCleanup(() => end(child));
    return child;
  }

  /** Stands in for a program that cannot run here. Returns a function that lists the arguments of each call. */
  function standIn(name, script = "", file = join(bin, name)) {
    const log = join(root, `${name}.calls`);
    rmSync(log, { force: true });
    write(file, `#!/bin/sh\nprintf '%s\\0' "$@" '<end>' >> ${shellCommand(log)}\n${script}\n`, 0o755);
    return () =>
      (existsSync(log) ? read(log) : "")
        .split("<end>\0")
        .slice(0, -1)
        .map((call) => call.split("\0").slice(0, -1));
  }

  // The developer's own service manager, applications and screen are out of bounds.
  for (const program of OUT_OF_BOUNDS) standIn(program, "exit 1");
  standIn("terminal-notifier", `[ "$1" != -diagnose ] || echo '  authorization       authorized'`);

  const snapshot = () => withClient(paths.socket, (client) => client.snapshot);
  const rows = async () => (await snapshot()).sessions;

  // The script looks for the socket beside itself.
  write(join(root, "hook"), hookScript(read(join(ROOT, "assets/hook.sh"))).replace("--max-time 0.3", "--max-time 4"));
  symlinkSync(paths.socket, join(root, "beckon.sock"));

  /** Runs the hook script as an agent does, but with patience for a busy machine. */
  function hook(event, payload, hookEnv = {}, agent = "claude") {
    return exec("/bin/sh", [join(root, "hook"), agent, event], { input: JSON.stringify(payload), env: hookEnv });
  }

  const box = {
    root,
    home,
    bin,
    paths,
    env,
    exec,
    background,
    standIn,
    /** Has each of the sandbox's Node programs run this code first. */
    preload(code) {
      const file = join(mkdtempSync(join(root, "preload-")), "code.cjs");
      write(file, code);
      env.NODE_OPTIONS = [env.NODE_OPTIONS, "--require", file].filter(Boolean).join(" ");
    },
    /** On the macOS paths: the names of the programs that a process has started so far. */
    programsOf: ({ pid }) =>
      read(join(root, "programs"))
        .split("\n")
        .filter((line) => line.startsWith(`${pid} `))
        .map((line) => line.split(" ")[1]),
    /** Gives an installed hook time to spare, by way of the real curl. */
    bePatient: () => standIn("curl", 'PATH=${PATH#*:} exec curl "$@" --max-time 30'),
    hook,
    snapshot,
    rows,
    beckon: (...args) => exec(BECKON, args),
    ask: (method, params = {}) => withClient(paths.socket, (client) => client.request(method, params)),
    expectRows: (expected) =>
      eventually(async () => {
        const found = await rows();
        expect(found).toMatchObject(expected);
        return found;
      }),

    async serve(program = BECKON) {
      const child = background(program, ["serve"]);
      await eventually(snapshot);
      return child;
    },

    /** A live process that speaks as a Claude Code session would: through hooks and a pid file. */
    agent(id, { pid = undefined, env: agentEnv = {}, folder = join(home, ".claude"), cwd = join(home, "shop") } = {}) {
      const child = pid ? undefined : background("sleep", ["600"], { detached: true });
      pid ??= child.pid;
      const pidFile = join(folder, "sessions", `${pid}.json`);
      const startedAt = Date.now();
      return {
        id: `claude:${id}`,
        pid,
        child,
        pidFile,
        hook: (event, payload = {}) =>
          hook(event, { session_id: id, cwd, ...payload }, { CLAUDE_PID: `${pid}`, ...agentEnv }),
        status(status, more = {}) {
          const waitingFor = status === "waiting" ? "permission prompt" : undefined;
          write(pidFile, {
            pid,
            sessionId: id,
            cwd,
            startedAt,
            status,
            waitingFor,
            statusUpdatedAt: Date.now(),
            ...more,
          });
        },
      };
    },
  };
  if (process.platform === "darwin") pretendMac(box);
  return box;
}

/** Puts the sandbox's Node programs on their macOS paths, unless they are on them already, and fences them in. */
export function pretendMac(box) {
  if (box.isMac) return;
  box.isMac = true;
  for (const name of [...(IS_LINUX ? ["as-mac"] : []), "fence"])
    box.preload(`require(${JSON.stringify(join(ROOT, `test/support/preload/${name}.cjs`))});`);
}

/** Gives the login shell its start-up files. By default they put the stand-ins before any agent of the developer's. */
export function writeProfile(box, script = `PATH=${shellCommand(box.env.PATH)}`) {
  for (const file of [".profile", ".zlogin"]) write(join(box.home, file), script);
}

/** Moves the wall clock of Node programs in the sandbox, but not their timers, as sleep does. Returns how to move it again. */
export function shiftClock(box, ms = 0) {
  const file = join(box.root, "shift");
  box.preload(`const { now } = Date; Date.now = () => now() + Number(require("fs").readlinkSync("${file}"));`);
  // A link is replaced in one step.
  function shift(to) {
    symlinkSync(`${to}`, `${file}.new`);
    renameSync(`${file}.new`, file);
  }
  shift(ms);
  return shift;
}

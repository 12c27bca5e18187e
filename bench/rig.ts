import { execSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { once } from "node:events";
import { request } from "node:http";
import { join } from "node:path";
import { setUpBeckon } from "../test/live/agent";
import { serveOnLoopback } from "../test/live/model";
import { eventually, read, ROOT, sandbox, write } from "../test/support/sandbox";

/** The bundle that Raycast installs, which is also one of its commands. Every figure is of this Beckon. */
const BUNDLE = join(ROOT, "dist/extension/manage-beckon.js");

export const built = (name) => join(ROOT, "dist/bench", `${name}.js`);

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
export const median = (values) => percentile(values, 0.5);

const TICK_MS = 10;
const sum = (values) => values.reduce((total, value) => total + Number(value), 0);

/** The processor time of a process's threads, and of the programs that it has run. */
export function cpuMs({ pid }) {
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => read(`/proc/${pid}/task/${id}/schedstat`).split(" ")[0]);
  const children = read(`/proc/${pid}/stat`).split(") ")[1].split(" ").slice(13, 15);
  return sum(threads) / 1e6 + sum(children) * TICK_MS;
}

export async function cpuFor(companion, work) {
  const before = cpuMs(companion);
  await work();
  return cpuMs(companion) - before;
}

export const runBeckon = (box, ...args) => box.background(process.execPath, [BUNDLE, ...args]);

/** Starts the companion as users' machines do, or straight from the bundle where it is not installed. */
export async function serve(box) {
  if (existsSync(box.paths.launcher)) return box.serve(box.paths.launcher);
  const companion = runBeckon(box, "serve");
  await eventually(box.snapshot);
  return companion;
}

/** Starts a companion that has probe.ts in it. `ask` resolves with the probe's answer. */
export async function serveProbed(box) {
  const args = ["--expose-gc", "--require", built("probe"), BUNDLE, "serve"];
  const companion = box.background(process.execPath, args, { stdio: ["ignore", "ignore", "ignore", "ipc"] });
  await eventually(box.snapshot);
  async function ask(question) {
    companion.send(question);
    const [answer] = await once(companion, "message");
    return answer;
  }
  return { companion, ask };
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs each in turn, in a rotating order, and gives each one's median. Each returns its own time. */
export async function interleave(rounds, contenders) {
  const times = contenders.map(() => []);
  for (let round = -1; round < rounds; round++) {
    for (const turn of contenders.keys()) {
      const at = (turn + round + 1) % contenders.length;
      const time = await contenders[at]();
      if (round >= 0) times[at].push(time);
    }
  }
  return times.map(median);
}

/** The medians of shell commands, timed from Bash, since starting each from Node would add the same lot to all. */
export async function race(box, rounds, commands, env = {}) {
  const timeOne = (command, i) =>
    `a=$EPOCHREALTIME; ${command} >/dev/null || exit; echo ${i} $a $EPOCHREALTIME; sleep 0.02`;
  const script = `for round in $(seq ${rounds}); do\n${commands.map(timeOne).join("\n")}\ndone`;
  const { code, stdout, stderr } = await box.exec("bash", ["-c", script], { env });
  expect([code, stderr]).toEqual([0, ""]);
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(" ").map(Number));
  return commands.map((_, i) => median(lines.filter(([which]) => which === i).map(([, a, b]) => (b - a) * 1000)));
}

export async function bareServer(box) {
  const socket = join(box.root, "bare.sock");
  const child = box.background(process.execPath, [built("bare-server"), socket]);
  await eventually(() => expect(existsSync(socket)).toBe(true));
  return { socket, child };
}

/** Where the baselines' hooks post. `heardAt` gathers the time of each. */
export async function bareListener() {
  const heardAt = [];
  const url = await serveOnLoopback((request, response) => {
    heardAt.push(performance.now());
    request.resume().on("end", () => response.writeHead(204).end());
  });
  return { url, heardAt };
}

/** Makes a project that is a repository, so that each task's changes are followed. Returns its folder. */
export function makeRepository(box, name) {
  const cwd = join(box.home, name);
  write(join(cwd, "README.md"), "A shop.\n");
  const commit = "git add . && git -c user.name=A -c user.email=a@example.com commit -qm First";
  execSync(`git init -qb main && ${commit}`, { cwd, env: box.env });
  return cwd;
}

function sandboxWithProject() {
  const box = sandbox();
  makeRepository(box, "shop");
  return box;
}

/** A sandbox whose `beckon` is the copy that Raycast carries. */
export function raycastSandbox() {
  const box = sandboxWithProject();
  return Object.assign(box, { beckon: (...args) => box.exec(process.execPath, [BUNDLE, ...args]) });
}

/** A sandbox in which the tests' rigs for agents leave Beckon's setup out. */
export const withoutBeckon = () => Object.assign(sandboxWithProject(), { beckon: async () => ({ code: 0 }) });

export async function installed(prepare = undefined) {
  const box = raycastSandbox();
  prepare?.(box);
  await setUpBeckon(box);
  return box;
}

/** A Claude Code hook, straight to the socket. */
export const post = (box, { id, pid, cwd = join(box.home, "shop") }, event, payload = {}) =>
  new Promise((resolve, reject) => {
    const headers = { "Beckon-Env": [`CLAUDE_PID=${pid ?? ""}`, "CLAUDE_CODE_ENTRYPOINT=cli"] };
    const options = { socketPath: box.paths.socket, method: "POST", path: `/hook/claude/${event}`, headers };
    request({ ...options, agent: false }, (response) =>
      response.resume().statusCode < 300 ? resolve(undefined) : reject(new Error(`${event}: ${response.statusCode}`)),
    )
      .on("error", reject)
      .end(JSON.stringify({ session_id: id.replace("claude:", ""), cwd, ...payload }));
  });

/** Live sessions, each with a process and a pid file. */
export async function populate(box, count, status) {
  const agents = Array.from({ length: count }, (_, i) => box.agent(`session-${i}`));
  for (const agent of agents) {
    await post(box, agent, "UserPromptSubmit", { prompt: "Fix the login test", prompt_id: "1" });
    if (status === "idle") await post(box, agent, "Stop", { last_assistant_message: "It passes now." });
    agent.status(status);
  }
  await box.expectRows(agents.map(() => ({ state: status === "idle" ? "idle" : "running" })));
  return agents;
}

export const toolCall = (n) => ({
  tool_name: "Bash",
  tool_use_id: `call-${n}`,
  tool_input: { command: `npm test -- ${n}` },
  tool_response: { stdout: "ok\n".repeat(300) },
});

import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../shared/text";
import { pretendMac, read, sandbox, sleep, write } from "../test/support/sandbox";
import { tmuxServer } from "../test/support/tmux";
import { FIGURES } from "./figures";
import { figure, mb, percent, ratio } from "./report";
import { bareServer, cpuFor, installed, makeRepository, median, populate, post, serve, toolCall } from "./rig";

/** V8 gives back what the start has left behind after 100 s at the latest. */
const SETTLE_MS = 120_000;
const WATCH_MS = 60_000;

const resident = ({ pid }) => Number(/VmRSS:\s+(\d+)/.exec(read(`/proc/${pid}/status`))[1]) * 1024;

async function during(lengthMs, everyTenSeconds = () => {}) {
  for (let ms = 0; ms < lengthMs; ms += 10_000) await Promise.all([everyTenSeconds(), sleep(10_000)]);
}

const cpuPercent = async (companion, everyTenSeconds = undefined) =>
  ((await cpuFor(companion, () => during(WATCH_MS, everyTenSeconds))) / WATCH_MS) * 100;

/** Agents whose witness is a pane's title. Each is a shell of that name, which plays one turn. */
async function inPanes(box, agent, title, events) {
  const program = join(box.bin, agent);
  const script = join(box.root, `${agent}.sh`);
  copyFileSync("/bin/sh", program);
  const hooks = events.map((event) => `echo "$1" | /bin/sh ${shellCommand(box.paths.hook)} ${agent} ${event}`);
  write(script, [`printf '\\033]2;${title}\\033\\\\'`, ...hooks, "read -r never"].join("\n"));
  const server = tmuxServer(box, agent);
  for (const n of [1, 2, 3]) {
    const payload = JSON.stringify({ session_id: `${agent}-${n}`, turn_id: "1", cwd: box.home, prompt: "Go" });
    await server.pane(["new-session"], `exec ${shellCommand(program, script, payload)}`);
  }
}

/** Twenty sessions that have each finished a turn which the user has yet to see. */
export async function idle() {
  const box = await installed();
  const bare = await bareServer(box);
  const companion = await serve(box);
  // As the mod reports once the user has left the terminal.
  for (const agent of await populate(box, 14, "idle")) await post(box, agent, "Measure", { focus: "blurred" });
  await inPanes(box, "codex", "shop", ["SessionStart", "UserPromptSubmit", "Stop"]);
  await inPanes(box, "gemini", "◇  Ready", ["SessionStart", "BeforeAgent", "AfterAgent"]);
  const allIdle = Array.from({ length: 20 }, () => ({ state: "idle", unseen: true }));
  await box.expectRows(allIdle);

  const registration = JSON.stringify({
    deeplink: "raycast://extensions/beckon/beckon/agent-status?launchType=background",
    byUser: false,
  });
  const fetchMenu = ["--fail", "--unix-socket", box.paths.socket, "-d", registration, "http://localhost/menu-bar"];
  const own = [];
  const baseline = [];
  async function fetchAndWeigh() {
    expect((await box.exec("curl", fetchMenu)).code).toBe(0);
    own.push(resident(companion));
    baseline.push(resident(bare.child));
  }

  // The first fetches load and compile code, so they belong to the start.
  await during(SETTLE_MS, fetchAndWeigh);
  for (const samples of [own, baseline]) samples.length = 0;
  const cpu = await cpuPercent(companion, fetchAndWeigh);
  await box.expectRows(allIdle);
  return [
    figure("Idle CPU, 20 sessions, all unseen", cpu, FIGURES.idleCpu, percent),
    ratio("Idle memory, the same", median(own), median(baseline), FIGURES.idleMemory, mb),
  ];
}

export async function running() {
  const box = sandbox();
  const companion = await serve(box);
  const agents = await populate(box, 100, "busy");
  await sleep(SETTLE_MS);
  const cpu = await cpuPercent(companion);
  await box.expectRows(agents.map(() => ({ state: "running" })));
  return [figure("CPU with 100 sessions running and no events", cpu, FIGURES.runningCpu, percent)];
}

export async function programs() {
  const box = sandbox({ config: { version: 1 } });
  pretendMac(box);
  const companion = await serve(box);
  const agents = Array.from({ length: 20 }, (_, i) => {
    const cwd = makeRepository(box, `project-${i}`);
    return { ...box.agent(`session-${i}`, { cwd }), cwd };
  });
  const busy = agents.slice(10);
  for (const agent of agents) await post(box, agent, busy.includes(agent) ? "UserPromptSubmit" : "SessionStart");
  for (const agent of agents) agent.status(busy.includes(agent) ? "busy" : "idle");
  const rows = agents.map((each) => ({
    state: busy.includes(each) ? "running" : "idle",
    unseen: false,
    branch: "main",
  }));
  await box.expectRows(rows);

  let calls = 0;
  async function work() {
    for (const agent of busy) {
      await post(box, agent, "PostToolUse", toolCall(++calls));
      // A new name changes both the pid file and the row.
      agent.status("busy", { name: `Step ${calls}`, nameSource: "user" });
    }
    await box.snapshot();
  }
  await during(SETTLE_MS, work);
  const before = box.programsOf(companion).length;
  await during(WATCH_MS, work);
  const started = box.programsOf(companion).length - before;
  await box.expectRows(rows);
  return [figure("Programs started in a minute on the macOS paths, 20 sessions", started, FIGURES.programs, String)];
}

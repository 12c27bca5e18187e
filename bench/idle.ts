import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../shared/text";
import { pretendMac, read, sandbox, sleep, write } from "../test/support/sandbox";
import { tmuxServer } from "../test/support/tmux";
import {
  bareServer,
  cpuFor,
  figure,
  installed,
  median,
  populate,
  post,
  ratio,
  serveProbed,
  toolCall,
  serve,
} from "./rig";
import { TARGETS } from "./targets";

/** V8 gives back what the start has left behind after 100 s at the latest. */
const SETTLE_MS = 120_000;
const WATCH_MS = 60_000;

const mb = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
const percent = (value) => `${value.toFixed(2)}%`;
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

/** Twenty sessions that have each finished a turn. */
async function atRest(areSeen) {
  const box = await installed();
  const bare = await bareServer(box);
  const companion = await box.serve(box.paths.launcher);
  await populate(box, 14, "idle");
  await inPanes(box, "codex", "shop", ["SessionStart", "UserPromptSubmit", "Stop"]);
  await inPanes(box, "gemini", "◇  Ready", ["SessionStart", "BeforeAgent", "AfterAgent"]);
  const allIdle = Array.from({ length: 20 }, () => ({ state: "idle", unseen: !areSeen }));
  const rows = await box.expectRows(allIdle.map(() => ({ unseen: true })));
  for (const { id } of areSeen ? rows : []) await box.ask("markSeen", { session: id });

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
  return { cpu, own: median(own), bare: median(baseline) };
}

export async function idle() {
  const [seen, unseen] = await Promise.all([atRest(true), atRest(false)]);
  return [
    ratio("Idle memory, 20 sessions", seen.own, seen.bare, TARGETS.idleMemoryRatio, mb),
    figure("Idle CPU, 20 sessions, with the menu bar fetching", seen.cpu, TARGETS.idleCpuPercent, percent),
    ratio("That memory while all 20 turns are unseen", unseen.own, unseen.bare, TARGETS.unseenMemoryRatio, mb),
    figure("That CPU while all 20 turns are unseen", unseen.cpu, TARGETS.unseenCpuPercent, percent),
  ];
}

export async function running() {
  const box = sandbox();
  const companion = await serve(box);
  const agents = await populate(box, 100, "busy");
  await sleep(SETTLE_MS);
  const cpu = await cpuPercent(companion);
  await box.expectRows(agents.map(() => ({ state: "running" })));
  return [figure("CPU with 100 sessions running and no events", cpu, TARGETS.runningCpuPercent, percent)];
}

export async function programs() {
  const box = sandbox({ config: { version: 1 } });
  pretendMac(box);
  const companion = await serve(box);
  const agents = Array.from({ length: 20 }, (_, i) => {
    const cwd = join(box.home, `project-${i}`);
    write(join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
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
  await sleep(SETTLE_MS);
  const before = box.programsOf(companion).length;
  await during(WATCH_MS, work);
  const started = box.programsOf(companion).length - before;
  await box.expectRows(rows);
  return [
    figure("Programs started in a minute on the macOS paths, 20 sessions", started, TARGETS.programsPerMinute, String),
  ];
}

export async function heap() {
  const box = sandbox();
  const { ask } = await serveProbed(box);
  const agents = await populate(box, 20, "busy");
  let turn = 0;

  /** Ten events at a time: a turn with two tools and a dialog, and a session that comes and goes. */
  async function play(events) {
    for (const last = turn + events / 10; turn < last; turn++) {
      const say = (event, payload = {}) => post(box, agents[turn % 20], event, { prompt_id: `${turn}`, ...payload });
      await say("UserPromptSubmit", { prompt: `Task ${turn}` });
      for (const event of ["PreToolUse", "PostToolUse"]) await say(event, toolCall(turn * 2));
      for (const event of ["PreToolUse", "PermissionRequest", "PostToolUse"]) await say(event, toolCall(turn * 2 + 1));
      await say("Stop", { last_assistant_message: `Done ${turn}` });
      for (const event of ["SessionStart", "UserPromptSubmit", "SessionEnd"]) await post(box, { id: `${turn}` }, event);
    }
  }

  // Until each session's bounded history is full.
  await play(30_000);
  const before = await ask("heap");
  await play(100_000);
  const after = await ask("heap");
  return [ratio("Heap after 100,000 more events, against before", after, before, TARGETS.heapRatio, mb)];
}

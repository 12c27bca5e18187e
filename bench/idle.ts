import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../shared/text";
import { BECKON, eventually, read, sandbox, sleep, write } from "../test/support/sandbox";
import { tmuxServer } from "../test/support/tmux";
import { bareServer, built, installed, populate, post, ratio, toolCall } from "./rig";

const SETTLE_MS = 60_000;
const WATCH_MS = 120_000;
const TICK_MS = 10;

const mb = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
const resident = ({ pid }) => Number(/VmRSS:\s+(\d+)/.exec(read(`/proc/${pid}/status`))[1]) * 1024;

/** With that of the programs that it has run. */
const cpuMs = ({ pid }) =>
  read(`/proc/${pid}/stat`)
    .split(") ")[1]
    .split(" ")
    .slice(11, 15)
    .reduce((sum, ticks) => sum + Number(ticks), 0) * TICK_MS;

async function cpuPercent(companion, everyTenSeconds) {
  const before = cpuMs(companion);
  for (let ms = 0; ms < WATCH_MS; ms += 10_000) await Promise.all([everyTenSeconds(), sleep(10_000)]);
  return ((cpuMs(companion) - before) / WATCH_MS) * 100;
}

/** Agents whose witness is a pane's title. Each is a shell of that name, which plays one turn. */
async function inPanes(box, agent, title, events) {
  const [program, script] = [join(box.bin, agent), join(box.root, `${agent}.sh`)];
  copyFileSync("/bin/sh", program);
  const hooks = events.map((event) => `echo "$1" | /bin/sh ${shellCommand(box.paths.hook)} ${agent} ${event}`);
  write(script, [`printf '\\033]2;${title}\\033\\\\'`, ...hooks, "read -r never"].join("\n"));
  const server = tmuxServer(box, agent);
  for (const n of [1, 2, 3]) {
    const payload = JSON.stringify({ session_id: `${agent}-${n}`, turn_id: "1", cwd: box.home, prompt: "Go" });
    await server.pane(["new-session"], `exec ${shellCommand(program, script, payload)}`);
  }
}

export async function idle() {
  const box = await installed();
  const bare = await bareServer(box);
  const companion = await box.serve(box.paths.launcher);
  await populate(box, 14, "idle");
  await inPanes(box, "codex", "shop", ["SessionStart", "UserPromptSubmit", "Stop"]);
  await inPanes(box, "gemini", "◇  Ready", ["SessionStart", "BeforeAgent", "AfterAgent"]);
  const allIdle = Array.from({ length: 20 }, () => ({ state: "idle" }));
  await box.expectRows(allIdle);

  await sleep(SETTLE_MS);
  const alone = await cpuPercent(companion, () => {});
  const memory = ratio("Idle memory, 20 sessions", resident(companion), resident(bare.child), 1.3, mb);
  const registration = JSON.stringify({
    deeplink: "raycast://extensions/beckon/beckon/agent-status?launchType=background",
  });
  const fetchMenu = ["--fail", "--unix-socket", box.paths.socket, "-d", registration, "http://localhost/menu-bar"];
  const polled = await cpuPercent(companion, async () => expect((await box.exec("curl", fetchMenu)).code).toBe(0));
  await box.expectRows(allIdle);
  const share = (percent) => ({ own: `${percent.toFixed(2)}%`, result: `${percent.toFixed(2)}%` });
  return [
    memory,
    { what: "Idle CPU, 20 sessions", ...share(alone), target: "under 0.3%", holds: alone < 0.3 },
    { what: "The same, with the menu bar's fetch every 10 s", ...share(polled), holds: true },
  ];
}

export async function heap() {
  const box = sandbox();
  const args = ["--expose-gc", "--require", built("heap-probe"), BECKON, "serve"];
  const companion = box.background(process.execPath, args, { stdio: ["ignore", "ignore", "ignore", "ipc"] });
  await eventually(box.snapshot);
  const agents = await populate(box, 20, "busy");
  const measure = async () => (companion.kill("SIGUSR2"), (await once(companion, "message"))[0]);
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
  const before = await measure();
  await play(100_000);
  const after = await measure();
  return [ratio("Heap after 100,000 more events, against before", after, before, 1.05, mb)];
}

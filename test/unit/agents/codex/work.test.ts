import { codex } from "../../../../companion/agents/codex";
import { FIRST, openDesk } from "../../../support/desk";
import { inDaemon, withoutDaemon } from "./actor";
import { rolloutOf, runCodex, startDaemon } from "./daemon";

async function deskAfter(steps, actor = withoutDaemon) {
  const desk = await openDesk(codex, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does(...steps);
  return { ...desk, terminal };
}

test("without the daemon, a subagent that works on through another prompt ends the task", async () => {
  const { terminal, rows, alerts } = await deskAfter(["prompt", "delegate", "prompt", "finish"]);
  expect([rows()[0].reason, alerts()]).toEqual(["ready", []]);
  await terminal.does("handOver");
  expect([rows()[0].reason, alerts()]).toEqual(["finished", ["finished"]]);
});

test("without the daemon, a subagent is forgotten after ten minutes with no hook of its own", async () => {
  const { terminal, rows, pass } = await deskAfter(["prompt", "delegate"]);
  await pass(6 * 60_000);
  await terminal.own.hook("PostToolUse", { session_id: FIRST, agent_id: "scout", tool_name: "Bash" });
  await pass(9 * 60_000);
  expect(rows()).toMatchObject([{ reason: "ready" }]);
  await pass(2 * 60_000);
  expect(rows()).toMatchObject([{ reason: "finished" }]);
});

const ordersOf = (steps) =>
  steps.length
    ? steps.flatMap((first) => ordersOf(steps.filter((each) => each !== first)).map((rest) => [first, ...rest]))
    : [[]];
const FIRST_TURNS = ordersOf(["idle", "logged", "hooked", "active"]).filter(
  (order) => order.indexOf("idle") < order.indexOf("active"),
);

test.each(FIRST_TURNS)("a first turn is not interrupted when it is heard of as %s, %s, %s, %s", async (...order) => {
  async function start(own) {
    const daemon = startDaemon(own.world);
    const path = rolloutOf(FIRST);
    const line = { timestamp: new Date(own.now()), type: "event_msg", payload: { type: "task_started", turn_id: "a" } };
    own.runner = daemon.pid;
    runCodex(own.world, own.pid, { args: "codex" });
    const steps = {
      idle: () => daemon.open({ id: FIRST, preview: "Go", status: { type: "idle" }, path, port: own.pid }),
      logged: () => own.world.files.appendLine(path, line),
      hooked: () => own.hook("UserPromptSubmit", { session_id: FIRST, transcript_path: path, turn_id: "a" }),
      active: () => daemon.setStatus(FIRST, { type: "active" }),
    };
    for (const step of order) await own.pass(200).then(steps[step]);
  }
  const { run } = await deskAfter([], { ...inDaemon, start });
  const reasons = new Set(run.frames.flatMap(({ rows }) => rows.map(({ reason }) => reason)));
  expect([...reasons].join()).toMatch(/^(ready,)?working$/);
});

test.each([
  ["codex app-server", "codex_vscode", "codex-vscode", "editor panel"],
  ["codex app-server", "Codex Desktop", "codex-desktop", "Codex app"],
  ["codex app-server", "codex_work_desktop", "codex-desktop", "Codex app"],
  ["codex app-server", "someone else's", undefined, undefined],
  ["codex --no-daemon", "codex_vscode", undefined, undefined],
])("in `%s`, a thread that %s began has the surface %s", async (args, originator, surface, host) => {
  function start({ world, pid, now }) {
    runCodex(world, pid, { args });
    world.files.appendLine(rolloutOf(FIRST), {
      timestamp: new Date(now()),
      type: "session_meta",
      payload: { originator },
    });
  }
  const { run, rows } = await deskAfter(["prompt"], { ...withoutDaemon, start });
  expect(run.ledger.get(rows()[0].id).facts.surface?.id).toBe(surface);
  expect(rows()[0].surface).toBe(host);
});

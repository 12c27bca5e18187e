import { codex } from "../../../../companion/agents/codex";
import { FIRST, openDesk } from "../../../support/desk";
import { inDaemon, withoutDaemon } from "./actor";
import { rolloutOf, runCodex } from "./daemon";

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

test("a first turn that is in the rollout before the daemon tells of it is never shown as interrupted", async () => {
  function start(own) {
    const payload = { type: "task_started", turn_id: "first" };
    own.world.files.appendLine(rolloutOf(FIRST), { timestamp: new Date(own.now()), type: "event_msg", payload });
    inDaemon.start(own);
    own.after(300, () => own.daemon.setStatus(FIRST, { type: "active" }));
  }
  const { run } = await deskAfter([], { ...inDaemon, start });
  expect(new Set(run.frames.flatMap(({ rows }) => rows.map(({ state }) => state)))).toEqual(new Set(["running"]));
});

test.each([
  ["codex app-server", "codex_vscode", "codex-vscode"],
  ["codex app-server", "Codex Desktop", "codex-desktop"],
  ["codex app-server", "someone else's", undefined],
  ["codex --no-daemon", "codex_vscode", undefined],
])("in `%s`, a thread that %s began has the surface %s", async (args, originator, surface) => {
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
});

import { codex } from "../../../companion/agents/codex";
import { gemini } from "../../../companion/agents/gemini";
import { describeReason } from "../../../shared/wording";
import { FIRST, openDesk } from "../../support/desk";
import { inDaemon } from "../agents/codex/actor";
import { rolloutOf } from "../agents/codex/daemon";
import { actor as geminiActor } from "../agents/gemini/actor";

const REMINDING = { config: { "alerts.remindSeconds": 60 } };

/** Codex's "Implement this plan?", of whose dismissal nothing tells outside tmux. */
async function planDialog(user = {}) {
  function propose({ world, pid, turn, now }) {
    const payload = {
      type: "item_completed",
      turn_id: `turn ${turn} of ${pid}`,
      item: { type: "Plan", text: "Paint" },
    };
    world.files.appendLine(rolloutOf(FIRST), { timestamp: new Date(now()), type: "event_msg", payload });
  }
  const desk = await openDesk(codex, { ...inDaemon, propose }, REMINDING);
  const terminal = await desk.launch(FIRST);
  await terminal.does("prompt", "propose");
  Object.assign(desk.run.user, { idleSince: desk.run.clock.now(), ...user });
  await terminal.does("finish");
  return desk;
}

test("a wait that nothing can confirm says so, and has one alert and no reminder", async () => {
  const { rows, alerts, pass } = await planDialog();
  await pass(3_600_000);
  expect(rows().map(describeReason)).toEqual(["Plan to review, unconfirmed"]);
  expect(alerts()).toEqual(["waiting"]);
});

test("it ends once the user has been to its terminal and left, and stays ended after a restart", async () => {
  const { run, rows, states, alerts, pass } = await planDialog();
  Object.assign(run.user, { inView: true, idleSince: Infinity });
  await pass(20_000);
  expect(states()).toEqual(["waiting"]);
  run.user.inView = false;
  await pass();
  expect(rows()).toMatchObject([{ state: "idle", unseen: false, replyable: true }]);
  expect([alerts(), run.bannersUp()]).toEqual([["waiting"], 0]);

  const { looks } = run.user;
  await run.restart();
  await pass(60_000);
  expect([states(), run.user.looks]).toEqual([["idle"], looks]);
});

test("a terminal that was left in front, with nobody at it, has had no visit", async () => {
  const { run, states, pass } = await planDialog({ inView: true });
  await pass(60_000);
  run.user.inView = false;
  await pass(60_000);
  expect(states()).toEqual(["waiting"]);
});

test("a wait that is dismissed in the middle of a turn leaves the row in doubt until the agent is heard again", async () => {
  const askOfServer = (own) =>
    own.hook("Notification", { session_id: FIRST, notification_type: "ToolPermission", details: { type: "mcp" } });
  const { run, launch, rows, states } = await openDesk(gemini, { ...geminiActor, askOfServer });
  const terminal = await launch(FIRST);
  await terminal.does("prompt", "askOfServer");
  await run.ask("dismiss", { session: rows()[0].id });
  expect(states()).toEqual(["stale"]);
  await terminal.does("startEdit");
  expect(states()).toEqual(["running"]);

  await terminal.does("ask");
  await expect(run.ask("dismiss", { session: rows()[0].id, afterVisit: true })).rejects.toThrow("still open");
  await run.ask("dismiss", { session: rows()[0].id });
  expect(states()).toEqual(["stale"]);
});

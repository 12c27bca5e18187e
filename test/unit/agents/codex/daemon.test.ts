import { codex } from "../../../../companion/agents/codex";
import { FIRST, openDesk, SECOND, TO_THE_END, UP_TO_A_DIALOG } from "../../../support/desk";
import { withoutRepeats } from "../../../support/traces";
import { inDaemon, withoutDaemon } from "./actor";
import { rolloutOf, startDaemon } from "./daemon";

const ID = `codex:${FIRST}`;

async function deskAfter(actor, steps) {
  const desk = await openDesk(codex, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does(...steps);
  const { frames, ledger, world } = desk.run;
  const since = frames.length - 1;
  /** The states of the rows, each time that they have changed since these steps. */
  const story = () => withoutRepeats(frames.slice(since).map(({ rows }) => rows.map(({ state }) => state).join()));
  return { ...desk, terminal, ledger, world, story };
}

const factsIn = ({ ledger }) => ledger.all().map(({ facts }) => [facts.process.pid, facts.terminal.process?.pid]);

test("two terminals on one thread share its wait, which outlives both", async () => {
  const { terminal, launch, run, world, rows, pass, story } = await deskAfter(inDaemon, UP_TO_A_DIALOG);
  const second = await launch(FIRST);
  await terminal.does("quit");
  expect(factsIn(run)).toEqual([[startDaemon(world).pid, second.pid]]);
  await second.does("quit");
  await pass();
  expect(rows()).toMatchObject([{ id: ID, note: "no terminal" }]);
  expect(story()).toEqual(["waiting"]);
});

test.each([
  ["the daemon", inDaemon],
  ["no daemon", withoutDaemon],
])("`codex exec resume` leaves an idle terminal with %s as it is", async (_, actor) => {
  const { launch, rows, alerts, story } = await deskAfter(actor, ["prompt", "finish"]);
  const before = rows();
  await (await launch(FIRST, true)).does("prompt", "finish", "quit");
  expect([rows(), story(), alerts()]).toEqual([before, ["idle"], ["finished"]]);
});

test.each([false, true])("a thread that leaves the daemon has one wait (restart: %s)", async (restarts) => {
  const { launch, run, world, rows, alerts, pass } = await deskAfter(inDaemon, ["prompt", "finish", "quit"]);
  if (restarts) await run.restart();
  const alone = await launch(FIRST, false, withoutDaemon);
  await alone.does(...UP_TO_A_DIALOG);
  expect(rows()).toMatchObject([{ id: ID, state: "waiting" }]);
  if (restarts) await run.restart();
  expect(factsIn(run)).toEqual([[alone.pid, alone.pid]]);
  startDaemon(world).setStatus(FIRST, { type: "notLoaded" });
  await pass();
  expect(rows()).toMatchObject([{ id: ID, state: "waiting" }]);
  expect(alerts()).toEqual(["finished", "waiting"]);
});

test("a thread that goes into the daemon has one wait, which takes answers", async () => {
  const { launch, rows, alerts } = await deskAfter(withoutDaemon, ["prompt", "finish", "quit"]);
  await (await launch(FIRST, false, inDaemon)).does(...UP_TO_A_DIALOG);
  expect(rows()).toMatchObject([{ id: ID, state: "waiting", requests: [{ answerable: true }] }]);
  expect(alerts()).toEqual(["finished", "waiting"]);
});

test.each([false, true])("a row outlives its daemon, and goes on in the next (restart: %s)", async (restarts) => {
  const { terminal, run, world, rows, pass, story } = await deskAfter(inDaemon, UP_TO_A_DIALOG);
  startDaemon(world).kill();
  await pass();
  expect(rows()).toMatchObject([{ id: ID, reason: "interrupted" }]);
  if (restarts) await run.restart();
  await terminal.does("reconnect", ...UP_TO_A_DIALOG);
  expect(factsIn(run)).toEqual([[startDaemon(world).pid, terminal.pid]]);
  await terminal.does(...TO_THE_END);
  expect(story()).toEqual(["waiting", "idle", "running", "waiting", "running", "idle"]);
});

test("a wait with no terminal ends with its daemon", async () => {
  const { world, rows, pass } = await deskAfter(inDaemon, [...UP_TO_A_DIALOG, "quit"]);
  startDaemon(world).kill();
  await pass();
  expect(rows()).toEqual([]);
});

test("a thread that was left in a daemon that has died gets its row when it is resumed in the next", async () => {
  const { launch, world, rows, pass } = await deskAfter(inDaemon, ["prompt", "finish", "quit"]);
  startDaemon(world).kill();
  await pass(10);
  startDaemon(world).threads.set(FIRST, { id: FIRST, status: { type: "idle" }, preview: "Go" });
  await launch(FIRST);
  expect(rows()).toMatchObject([{ id: ID, state: "idle" }]);
});

test("a turn in the rollout that no other process owns up to is the terminal's, though it fires no hook", async () => {
  const { run, world, pass, story } = await deskAfter(withoutDaemon, ["prompt", "finish"]);
  const payload = { type: "task_started", turn_id: "review" };
  world.files.appendLine(rolloutOf(FIRST), { timestamp: new Date(run.clock.now()), type: "event_msg", payload });
  await pass();
  expect(story()).toEqual(["idle", "running"]);
});

test("the pane that a hook names does not count when its process cannot be looked up", async () => {
  const { run } = await deskAfter(inDaemon, []);
  await run.hook(run.clock.now(), "UserPromptSubmit", { session_id: SECOND }, { TMUX_PANE: "%0" });
  expect(run.ledger.get(`codex:${SECOND}`).facts.terminal.env).toEqual({});
});

test("a thread that the user has ended stays ended when the daemon names it, and comes back when resumed", async () => {
  const { terminal, launch, run, world, rows, pass } = await deskAfter(inDaemon, ["prompt", "finish"]);
  world.processes.kill(terminal.pid);
  run.feed.reportNow(ID, { type: "ended" });
  startDaemon(world).rename(FIRST, "A late title");
  await pass();
  expect([rows(), run.ledger.ended(run.clock.now())]).toMatchObject([[], [{ id: ID }]]);
  await (await launch(FIRST)).does("prompt");
  expect(rows()).toMatchObject([{ id: ID, state: "running" }]);
});

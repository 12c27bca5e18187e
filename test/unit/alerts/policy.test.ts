import { DEFAULTS } from "../../../companion/config/settings";
import { BASH } from "../../support/calls";
import { BRISK } from "../../support/replay";
import { startClaude } from "../agents/claude/replay";

async function play(config, events) {
  const run = await startClaude({ ...BRISK, ...config });
  for (const [index, event] of events.entries())
    await run.hook(10_000 * (index + 1), event, { session_id: "a", tool_name: "Bash" }, {});
  await run.runTo(100_000);
  return run;
}

const ONE_OF_EACH = ["UserPromptSubmit", "PermissionRequest", "Stop", "UserPromptSubmit", "StopFailure"];
const KINDS = ["waiting", "finished", "failed"];

test.each(KINDS)("alerts.%s switches off that kind alone", async (off) => {
  const { alerts } = await play({ [`alerts.${off}`]: false }, ONE_OF_EACH);
  expect(alerts.map(({ kind }) => kind)).toEqual(KINDS.filter((kind) => kind !== off));
});

test("a wait's banner goes when the turn finishes, even with no banner to replace it", async () => {
  expect((await play({}, ["PermissionRequest"])).bannersUp()).toBe(1);
  expect((await play({ "alerts.finished": false }, ["PermissionRequest", "Stop"])).bannersUp()).toBe(0);
});

test("a wait that goes stale loses its banner, and is not announced again when it comes back", async () => {
  const run = await play({}, ["PermissionRequest"]);
  await run.runTo(3_600_000);
  expect(run.bannersUp()).toBe(0);
  await run.hook(3_600_001, "PreToolUse", { session_id: "a" }, {});
  await run.runTo(3_700_000);
  expect(run.ledger.rows()[0].state).toBe("waiting");
  expect(run.alerts).toHaveLength(1);
});

test("a muted session raises none", async () => {
  const run = await play({}, ["UserPromptSubmit"]);
  run.feed.annotate("claude:a", { isMuted: true });
  await run.hook(110_000, "PermissionRequest", { session_id: "a" }, {});
  await run.hook(120_000, "Stop", { session_id: "a" }, {});
  await run.runTo(130_000);
  expect(run.alerts).toEqual([]);
});

/** Each step is [second, event]. Returns each alert as "<second> <kind>". */
async function timeline(steps, config = {}) {
  const run = await startClaude({ ...DEFAULTS, ...config });
  for (const [second, step] of steps) {
    await run.runTo(second * 1000);
    if (typeof step === "function") step(run);
    else await run.hook(second * 1000, step, { session_id: "a", ...BASH }, {});
  }
  await run.runTo(599_000);
  return { ...run, told: run.alerts.map(({ t, kind }) => `${t / 1000} ${kind}`) };
}
const inView =
  (value) =>
  ({ user }) =>
    (user.inView = value);

test("with buttons on, a banner waits up to 2 s for its request to become answerable", async () => {
  const config = { "alerts.buttons": true, "alerts.graceSeconds": 0, "alerts.remindSeconds": 0 };
  const run = await startClaude({ ...DEFAULTS, ...config });
  const attended = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };
  const { ticket } = await run.hook(1000, "PermissionRequest", { session_id: "a", ...BASH }, attended);
  await run.at(1800, () => void run.agents.awaitAnswer(ticket, new Promise(() => {})));
  await run.runTo(10_000);
  expect(run.alerts).toMatchObject([{ t: 1800, row: { requests: [{ answerable: true }] } }]);

  expect((await timeline([[1, "PermissionRequest"]], config)).told).toEqual(["3 waiting"]);
  expect((await timeline([[1, "PermissionRequest"]], { ...config, "alerts.buttons": false })).told).toEqual([
    "1 waiting",
  ]);
});

test("a wait alerts after its grace and once more at five minutes, unless it is answered at once", async () => {
  expect((await timeline([[1, "PermissionRequest"]])).told).toEqual(["2.5 waiting", "301 waiting"]);
  expect(
    (
      await timeline([
        [1, "PermissionRequest"],
        [2.4, "Interrupt"],
      ])
    ).told,
  ).toEqual([]);
  const config = { "alerts.graceSeconds": 10, "alerts.remindSeconds": 0 };
  expect((await timeline([[1, "PermissionRequest"]], config)).told).toEqual(["11 waiting"]);
});

test("a wait in view alerts when the user looks away, and the view is polled only until then", async () => {
  const { told, user } = await timeline([
    [0, inView(true)],
    [1, "PermissionRequest"],
    [10, inView(false)],
  ]);
  expect(told).toEqual(["10.5 waiting", "301 waiting"]);
  expect(user.looks).toBe(10);
});

test("a wait that is first alerted after five minutes gets no reminder on top", async () => {
  expect(
    (
      await timeline([
        [0, inView(true)],
        [1, "PermissionRequest"],
        [400, inView(false)],
      ])
    ).told,
  ).toEqual(["400.5 waiting"]);
});

test("a turn that finishes in view is seen, unless quiet is switched off", async () => {
  const steps = [
    [0, inView(true)],
    [1, "UserPromptSubmit"],
    [20, "Stop"],
    [30, "SessionStart"],
  ];
  const quiet = await timeline(steps);
  expect([quiet.told, quiet.ledger.rows()[0].unseen]).toEqual([[], false]);
  expect((await timeline(steps, { "alerts.quietInView": false })).told).toEqual(["20.3 finished"]);
});

test("a very short turn raises no alert but stays unseen; a short failure and a turn of unknown length do", async () => {
  const short = await timeline([
    [1, "UserPromptSubmit"],
    [3, "Stop"],
  ]);
  expect([short.told, short.ledger.rows()[0].unseen]).toEqual([[], true]);
  expect(
    (
      await timeline([
        [1, "UserPromptSubmit"],
        [3, "StopFailure"],
      ])
    ).told,
  ).toEqual(["3.3 failed"]);
  expect((await timeline([[1, "Stop"]])).told).toEqual(["1 finished"]);
});

test("a pause drops a finished turn, and puts off a wait", async () => {
  const steps = [
    [0, ({ alerter }) => alerter.pause(100)],
    [1, "Stop"],
    [5, "PermissionRequest"],
  ];
  expect((await timeline(steps)).told).toEqual(["100 waiting", "305 waiting"]);
});

const WAITING = { session_id: "a", tool_name: "Bash" };

test("a stored banner whose session has gone is forgotten, and a stored pause still holds", async () => {
  const run = await startClaude(BRISK, { alerts: { "claude:gone": { told: {}, up: true } }, pausedUntil: 50_000 });
  expect([run.alerter.stored.size, run.alerter.pausedUntil()]).toEqual([0, 50_000]);
  await run.hook(1000, "PermissionRequest", WAITING);
  await run.runTo(60_000);
  expect(run.alerts).toMatchObject([{ t: 50_000 }]);
});

test("a terminal that never says what is in front holds an alert back for three seconds", async () => {
  const run = await startClaude();
  run.user.inView = new Promise(() => {});
  await run.hook(1000, "PermissionRequest", WAITING);
  await run.runTo(10_000);
  expect(run.alerts).toMatchObject([{ t: 4500 }]);
});

test("stopping takes the banners down, and a wait whose alert is still to come raises none", async () => {
  const run = await startClaude();
  await run.hook(1000, "PermissionRequest", WAITING);
  await run.hook(5000, "PermissionRequest", { ...WAITING, session_id: "b" });
  await run.alerter.stop();
  await run.runTo(10_000);
  expect([run.alerts.length, run.bannersUp()]).toEqual([1, 0]);
});

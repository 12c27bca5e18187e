import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sourceOf } from "../../companion/agents/runtime/follow";
import { startPipeline } from "../../companion/app/pipeline";
import { DEFAULTS } from "../../companion/config/settings";
import { loadState, saveState } from "../../companion/config/state-file";
import { createFeed } from "../../companion/feed/feed";
import { createLedger } from "../../companion/sessions/ledger";
import { createProblems } from "../../companion/system/problems";
import { manualClock } from "./clock";
import { fakeWorld } from "./world";

/** The recordings answer within a second or two. */
export const BRISK = {
  ...DEFAULTS,
  "alerts.graceSeconds": 0.5,
  "alerts.shortTurnSeconds": 0,
  "alerts.remindSeconds": 0,
};

const NO_REMOTES = { rows: () => [], ended: () => [], get() {}, originOf() {}, mayReturn: () => false, onChange() {} };
const NOTHING_STORED = { sessions: [], savedAt: 0, ended: [], alerts: {}, limits: [], agentsHeardAt: {} };

/** The companion's own pipeline for one agent, in a fake world and on a manual clock. */
export async function startReplay(agent, { config = BRISK, stored = {}, startAt = 0 } = {}) {
  const clock = manualClock(startAt);
  const world = fakeWorld(clock);
  const user = { inView: false, looks: 0, idleSince: Infinity };
  const frames = [];
  const alerts = [];
  const announced = [];
  const bannersUp = new Set();
  let lifetime;

  async function isInView(_table, inputMs = Infinity) {
    user.looks++;
    return (await user.inView) && clock.now() - user.idleSince < inputMs;
  }

  async function startCompanion(state) {
    lifetime = new AbortController();
    const { signal } = lifetime;
    const ledger = createLedger(state.sessions, state.savedAt, state.ended);
    const feed = createFeed(ledger, NO_REMOTES, clock, signal);
    const problems = createProblems(() => {});
    const banners = {
      show({ session, kind }) {
        alerts.push({ t: clock.now(), session, kind, row: ledger.row(session) });
        bannersUp.add(session);
      },
      takeOver() {},
      withdraw: (session) => bannersUp.delete(session),
      announce: async (title) => announced.push(title),
      settled() {},
    };
    const terminals = { jumpTarget: () => ({ isInView }) };
    const sources = [sourceOf(agent)];
    const { agents, usage, alerter, ask } = await startPipeline(
      {
        sources,
        world,
        foldersOf: () => [],
        isDisconnected: () => false,
        feed,
        remotes: NO_REMOTES,
        terminals,
        banners,
        stored: state,
      },
      { config: () => config, clock, problems, save() {}, signal },
    );
    feed.subscribe(({ local }) => local.length && frames.push({ t: clock.now(), rows: ledger.rows() }));
    feed.start();
    Object.assign(run, { show: (params) => ask("show", params), usage, agents, alerter, ask, feed, ledger, problems });
  }

  /** Moves the clock to `t`, lets something happen, and waits for all that follows from it at once. */
  async function at(t, happen) {
    await clock.runTo(t);
    const result = await happen();
    await clock.runTo(t);
    return result;
  }

  /** Stops the companion, lets `meanwhile` happen, and starts another from the state file. */
  async function restart(meanwhile = () => {}) {
    const file = join(mkdtempSync(join(homedir(), "state-")), "state.json");
    const alerts = Object.fromEntries(run.alerter.stored);
    saveState(file, {
      ...NOTHING_STORED,
      sessions: run.ledger.all(),
      ended: run.ledger.storedEnded(clock.now()),
      alerts,
      savedAt: clock.now(),
    });
    lifetime.abort();
    run.agents = { hear: async () => ({}) };
    await meanwhile();
    const started = startCompanion(loadState(file).state);
    // A start may wait for something that does not come.
    await clock.runTo(clock.now() + 2000);
    await started;
  }

  const run = {
    world,
    clock,
    frames,
    alerts,
    announced,
    user,
    at,
    restart,
    runTo: clock.runTo,
    bannersUp: () => bannersUp.size,
    /** `parent` is the pid of the process that runs the hook. */
    hook: (t, event, payload, env = {}, parent = undefined) =>
      at(t, () => run.agents.hear(agent.name, { event, payload, env, parent, at: t })),
    exit: (t, pid) => at(t, () => world.processes.kill(pid)),
  };
  await startCompanion({ ...NOTHING_STORED, ...stored });
  return run;
}

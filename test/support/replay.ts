import { startPipeline } from "../../companion/app/pipeline";
import { DEFAULTS } from "../../companion/config/settings";
import { createDirectories } from "../../companion/feed/directory";
import { createFeed } from "../../companion/feed/feed";
import { createLedger } from "../../companion/sessions/ledger";
import { createProblems } from "../../companion/system/problems";
import { manualClock } from "./clock";

/** The recordings answer within a second or two. */
export const BRISK = {
  ...DEFAULTS,
  "alerts.graceSeconds": 0.5,
  "alerts.shortTurnSeconds": 0,
  "alerts.remindSeconds": 0,
};

const NO_REMOTES = { rows: () => [], ended: () => [], get() {}, originOf() {}, mayReturn: () => false, onChange() {} };

/** The companion's own pipeline for one agent, on a manual clock. The screen and the banners are stand-ins. */
export async function startReplay(agent, { config = BRISK, stored = {}, startAt = 0 } = {}) {
  const clock = manualClock(startAt);
  const { signal } = new AbortController();
  const ledger = createLedger();
  const feed = createFeed(ledger, NO_REMOTES, clock, signal);
  const problems = createProblems(() => {});

  const user = { inView: false, looks: 0 };
  const terminals = { jumpTarget: () => ({ isInView: async () => (user.looks++, user.inView) }) };
  const [frames, alerts, announced, up] = [[], [], [], new Set()];
  const banners = {
    show({ session, kind }) {
      alerts.push({ t: clock.now(), kind, row: ledger.row(session) });
      up.add(session);
    },
    takeOver() {},
    withdraw: (session) => up.delete(session),
    announce: async (title) => announced.push(title),
    settled() {},
  };

  const directory = createDirectories(feed, NO_REMOTES, terminals).all;
  const { agents, alerter, ask } = await startPipeline({
    ...{ sources: [agent], folders: {}, isDisconnected: () => false, config: () => config },
    ...{ stored: { sessions: [], alerts: {}, limits: [], agentsHeardAt: {}, ...stored }, save() {} },
    ...{ feed, directory, banners, clock, problems, signal },
  });
  feed.subscribe(({ local }) => local.length && frames.push({ t: clock.now(), rows: ledger.rows() }));
  feed.start();

  /** Moves the clock to `t`, lets something happen, and waits for all that follows from it at once. */
  async function at(t, happen) {
    await clock.runTo(t);
    const result = await happen();
    await clock.runTo(t);
    return result;
  }

  return {
    ...{ agents, alerter, ask, announced, feed, ledger, problems, clock, frames, alerts, user, at },
    runTo: clock.runTo,
    bannersUp: () => up.size,
    hook: (t, event, payload, env = {}) => at(t, () => agents.hear(agent.name, { event, payload, env, at: t })),
    /** Stands in for the process table. */
    exit: (t, pid) =>
      at(t, () => {
        const ended = ledger.all().filter(({ facts }) => facts.process?.pid === pid);
        feed.report(ended.map(({ id }) => ({ type: "ended", session: id, at: t, source: "test" })));
      }),
  };
}

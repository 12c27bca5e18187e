import type { Ended, Problem, Row } from "../../shared/protocol";
import { compareRows, HOST_MARK } from "../../shared/sessions";
import type { Remotes } from "../remotes/remotes";
import type { Claim, Evidence } from "../sessions/evidence";
import type { Change, Ledger } from "../sessions/ledger";
import type { Notes } from "../sessions/notes";
import type { ListedSession } from "../sessions/session";
import { createAlarm, type Clock } from "../system/clock";
import { createTopic } from "../system/topic";
import { createDepartures, type Named } from "./departures";

/** The wall clock may lose this much between two readings without having been set back. */
const CLOCK_DRIFT_MS = 500;

/** One step of the feed. */
export interface Update {
  /** Whether the list may have changed. Most evidence, such as a tool call, changes no row. */
  isNews: boolean;
  /** One of this machine's ended sessions has changed. */
  hasEndedNews?: boolean;
  /** The sessions whose rows have changed or gone, on this machine and on others. */
  local: Change[];
  remote: ListedSession[];
  /** What has been reported since the last update. */
  evidence: Evidence[];
  /** The ids of the sessions that have had evidence or a note since then. */
  touched: string[];
}

const NO_CHANGES: Update = { isNews: true, local: [], remote: [], evidence: [], touched: [] };

export interface RowList {
  /** In list order. */
  rows(): Row[];
  /** Newest first. */
  ended(): Ended[];
  /** Every conversation that has lately left the list, whether or not it can be resumed. */
  departed(): Named[];
  /** Whether one left shortly before the companion started, so that its title is not known. */
  hasForgottenOne(): boolean;
  get(id: string): ListedSession | undefined;
}

/** This machine's rows and those of the machines that it follows, as one list with one stream of changes. */
export function createFeed(
  ledger: Ledger,
  remotes: Remotes,
  clock: Clock,
  signal: AbortSignal,
  lastDepartureAt?: number,
) {
  const updates = createTopic<Update>();
  const flushAfter = createAlarm(clock, signal, flush);
  const departures = createDepartures(lastDepartureAt);
  updates.subscribe(({ local, remote }) => departures.takeUpdate([...local, ...remote], clock.now()));
  let unpublished: Evidence[] = [];
  const touched = new Set<string>();
  let isStarted = false;
  let clockOrigin = clock.now() - clock.elapsed();

  /** The time now. If the clock has been set back since the last reading, the ledger is told first. */
  function readClock(): number {
    const now = clock.now();
    const origin = now - clock.elapsed();
    if (clockOrigin - origin > CLOCK_DRIFT_MS) ledger.setBack(clockOrigin - origin);
    clockOrigin = origin;
    return now;
  }

  function flush(isNews = false) {
    if (!isStarted || signal.aborted) return;
    const now = readClock();
    const local = ledger.advance(now);
    const update = {
      isNews: isNews || local.length > 0,
      local,
      remote: [],
      evidence: unpublished,
      touched: [...touched],
    };
    unpublished = [];
    touched.clear();
    flushAfter(ledger.dueAt() - now);
    updates.publish(update);
  }

  function touch(session: string) {
    if (!touched.size) flushAfter(0);
    touched.add(session);
  }

  /** Returns the reason if there was no room for some of the evidence. Rows change on the event loop's next turn. */
  function report(evidence: Evidence[]): Problem | undefined {
    if (!evidence.length) return undefined;
    for (const { session } of evidence) touch(session);
    unpublished.push(...evidence);
    return ledger.add(evidence, readClock());
  }

  function annotate(session: string, notes: Notes, source?: string): void {
    touch(session);
    ledger.annotate(session, notes, readClock(), source);
  }

  const own: RowList = {
    rows: ledger.rows,
    ended: () => ledger.ended(clock.now()),
    departed: () => departures.all(clock.now()).filter(({ id }) => !id.includes(HOST_MARK)),
    hasForgottenOne: () => departures.hasForgotten(clock.now()),
    get(id) {
      const session = ledger.get(id);
      return session && { session, row: ledger.row(id) };
    },
  };
  const all: RowList = {
    rows() {
      const others = remotes.rows();
      return others.length ? [...own.rows(), ...others].sort(compareRows) : own.rows();
    },
    ended: () => [...own.ended(), ...remotes.ended()].sort((a, b) => b.endedAt - a.endedAt),
    departed: () => departures.all(clock.now()),
    hasForgottenOne: own.hasForgottenOne,
    get: (id) => own.get(id) ?? remotes.get(id),
  };

  remotes.onChange((remote) => isStarted && updates.publish({ ...NO_CHANGES, remote }));
  return {
    ledger,
    clock,
    own,
    all,
    report,
    annotate,
    subscribe: updates.subscribe,
    lastDepartureAt: departures.lastAt,
    /** Brings the rows up to date now. */
    flush: () => flush(),
    /** Reports something that the user did. Its effect is published before this returns. */
    reportNow(session: string, claim: Claim, source = "you") {
      report([{ ...claim, session, source, at: clock.now() }]);
      flush();
    },
    amendEnded(id: string, change: Partial<Ended>) {
      ledger.amendEnded(id, change);
      if (isStarted) updates.publish({ ...NO_CHANGES, hasEndedNews: true });
    },
    /** Until this is called no update is published, so that no row is shown before every witness has been read. */
    start() {
      isStarted = true;
      flush(true);
    },
  };
}

export type Feed = ReturnType<typeof createFeed>;

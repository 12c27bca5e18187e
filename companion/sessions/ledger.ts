import type { Ended, Problem, Row } from "../../shared/protocol";
import { compareRows } from "../../shared/sessions";
import type { Evidence } from "./evidence";
import { mergeFacts } from "./facts";
import { settle } from "./judge";
import {
  createTextBudget,
  givesWayTo,
  MAX_OPEN_REQUESTS,
  MAX_SESSIONS,
  TOO_MANY_REQUESTS,
  TOO_MANY_SESSIONS,
} from "./capacity";
import { setBack } from "./clock-change";
import { createEndedList, type LastWords, type StoredEnded } from "./ended";
import { annotate, type Notes } from "./notes";
import { record } from "./record";
import { toRow } from "./row";
import { newSession, type Session } from "./session";
import { loseWitness } from "./witness";

/** With no process to watch, nothing else would ever remove a session that was killed. */
export const FORGET_MS = 24 * 60 * 60_000;

export interface Change {
  session: Session;
  /** Undefined when the session has left the list. */
  row?: Row;
}

export interface Sessions {
  get(id: string): Session | undefined;
  all(): Session[];
}

export interface Ledger extends Sessions {
  /** Records evidence, and returns a problem if there was no room. Rows change only in `advance`, all at once. */
  add(evidence: Evidence[], now: number): Problem | undefined;
  annotate(id: string, notes: Notes, now: number, source?: string): void;
  isFull(): boolean;
  /** Call it when the clock has been set back, before any evidence that is dated by the new time. */
  setBack(byMs: number): void;
  /** Settles each session that has new evidence or a deadline that has passed. Returns those whose row changed. */
  advance(now: number): Change[];
  /** When `advance` is next needed, if no evidence comes first. */
  dueAt(): number;
  row(id: string): Row | undefined;
  rows(): Row[];
  ended(now: number): Ended[];
  storedEnded(now: number): StoredEnded[];
  lastWordsOf(ended: string): LastWords | undefined;
  amendEnded(id: string, change: Partial<Ended>): void;
}

/** Holds the sessions, starting from those in the state file. */
export function createLedger(
  stored: Omit<Session, "trail">[] = [],
  savedAt = 0,
  storedEnded: StoredEnded[] = [],
): Ledger {
  const sessions = new Map<string, Session>(
    stored.map((session) => {
      const trail = [{ at: savedAt, source: "state file", said: session.shown?.state ?? "seen" }];
      return [session.id, loseWitness({ ...session, trail, unwatchedSince: savedAt }, savedAt)];
    }),
  );
  const rows = new Map<string, Row>();
  const ended = createEndedList(storedEnded);
  const deadlines = new Map<string, number>();
  const touched = new Set(sessions.keys());
  let departed: Session[] = [];
  let nextDeadline = Infinity;

  const budget = createTextBudget();

  function keep(session: Session) {
    budget.count(sessions.get(session.id), session);
    sessions.set(session.id, session);
  }

  function remove(session: Session) {
    budget.count(sessions.get(session.id), undefined);
    for (const collection of [sessions, rows, deadlines, touched]) collection.delete(session.id);
    departed.push(session);
  }

  const isFull = () => sessions.size >= MAX_SESSIONS;
  const takesOverRow = (id: string, batch: Evidence[]) =>
    batch.some((piece) => piece.type === "replaces" && piece.session === id && sessions.has(piece.previous));

  function addOne(evidence: Evidence, batch: Evidence[], now: number): Problem | void {
    const { session: id } = evidence;
    const known = sessions.get(id);
    const session = known ?? (evidence.type === "seen" ? newSession(id, evidence.facts, evidence.at) : undefined);
    if (!session) return;
    if (evidence.type === "ended") {
      const row = toRow(session);
      if (row) ended.add(session, row, now, evidence.isAbrupt);
      return remove(session);
    }
    if (!known) ended.forget(id);
    if (!known && isFull() && !takesOverRow(id, batch)) {
      const leftover = givesWayTo(session, [...sessions.values()]);
      // A new session that is refused is reported as gone too, so that the roster forgets it.
      remove(leftover ?? session);
      if (!leftover) return TOO_MANY_SESSIONS;
    }
    touched.add(id);
    if (evidence.type === "request-opened") {
      if (session.requests.length >= MAX_OPEN_REQUESTS) return TOO_MANY_REQUESTS;
      evidence = { ...evidence, request: budget.fitRequest(evidence.request) };
    }
    if (evidence.type !== "replaces") {
      const next = record(session, evidence, now);
      const bringsText = evidence.type === "turn-started" || evidence.type === "turn-ended";
      return keep(bringsText ? budget.fitExchange(known, next) : next);
    }
    const previous = sessions.get(evidence.previous);
    if (!previous || previous === session) return;
    keep(succeed(previous, session));
    remove(previous);
  }

  function advanceOne(before: Session, now: number): Change[] {
    const forgetAt = before.facts.process ? Infinity : before.heardAt + FORGET_MS;
    if (now >= forgetAt) {
      remove(before);
      return [];
    }
    const { session, dueAt } = settle(before, now);
    keep(session);
    deadlines.set(session.id, Math.min(dueAt, forgetAt));
    nextDeadline = Math.min(nextDeadline, dueAt, forgetAt);
    const row = toRow(session);
    if (!row || JSON.stringify(row) === JSON.stringify(rows.get(row.id))) return [];
    rows.set(row.id, row);
    return [{ session, row }];
  }

  return {
    get: (id) => sessions.get(id),
    all: () => [...sessions.values()],
    row: (id) => rows.get(id),
    rows: () => [...rows.values()].sort(compareRows),
    ended: ended.all,
    storedEnded: ended.stored,
    lastWordsOf: ended.lastWords,
    amendEnded: ended.amend,
    dueAt: () => nextDeadline,
    isFull,
    setBack(byMs) {
      for (const session of sessions.values()) {
        keep(setBack(session, byMs));
        touched.add(session.id);
      }
    },
    add: (evidence, now) => evidence.flatMap((piece) => addOne(piece, evidence, now) ?? [])[0],
    annotate(id, notes, now, source) {
      const session = sessions.get(id);
      if (!session) return;
      keep(annotate(session, notes, now, source));
      touched.add(id);
    },
    advance(now) {
      if (now >= nextDeadline) {
        nextDeadline = Infinity;
        for (const [id, dueAt] of deadlines) {
          if (dueAt <= now) touched.add(id);
          else nextDeadline = Math.min(nextDeadline, dueAt);
        }
      }
      const changed = [...touched].flatMap((id) => sessions.get(id) ?? []).flatMap((each) => advanceOne(each, now));
      const changes = [...departed.map((session) => ({ session })), ...changed];
      touched.clear();
      departed = [];
      return changes;
    },
  };
}

/** The new conversation takes over the old one's terminal and history, but not its turn or its title. */
function succeed(previous: Session, next: Session): Session {
  const { agent, agentSessionId, process, terminal, launch, cwd, checkout } = previous.facts;
  return {
    ...next,
    facts: mergeFacts({ agent, agentSessionId, process, terminal, launch, cwd, checkout }, next.facts),
    mutedAt: previous.mutedAt,
    trail: [...previous.trail, ...next.trail],
  };
}

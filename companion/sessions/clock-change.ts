import type { Session } from "./session";

/**
 * Dates a session's evidence by a clock that has been set back, so that what comes next still counts as later.
 * The start of its state and the end of its turn stay: alerts, here and on other machines, know a wait or a turn by them.
 */
export function setBack(session: Session, byMs: number): Session {
  const { facts, requests, witness, turn, snooze, conflict, retry, blindSpot } = session;
  const moved = (time?: number) => time && time - byMs;
  return {
    ...session,
    facts: { ...facts, promptedAt: moved(facts.promptedAt) },
    requests: requests.map((request) => ({ ...request, at: request.at - byMs })),
    witness: witness && { ...witness, at: witness.at - byMs },
    turn: turn && { ...turn, startedAt: turn.startedAt - byMs, taskStartedAt: moved(turn.taskStartedAt) },
    retry: retry && { ...retry, lastAt: retry.lastAt - byMs },
    blindSpot: blindSpot && { ...blindSpot, from: blindSpot.from - byMs },
    snooze: snooze && { ...snooze, until: snooze.until - byMs },
    conflict: conflict && { ...conflict, until: conflict.until - byMs },
    heardAt: session.heardAt - byMs,
    answeredAt: moved(session.answeredAt),
    choreSince: moved(session.choreSince),
    clearedAt: moved(session.clearedAt),
    idleSince: moved(session.idleSince),
    mutedAt: moved(session.mutedAt),
    unknownFrom: moved(session.unknownFrom),
    unwatchedSince: moved(session.unwatchedSince),
  };
}

import type { EvidenceOf, Testimony } from "./evidence";
import { WITNESS_LAG_MS } from "./judge";
import { dialogsOf, type Session } from "./session";
import { endIsUnshown } from "./turns";

type Witness = Testimony & { at: number };

export const closes = (witness: Witness, request: Session["requests"][number]): boolean =>
  witness.state !== "waiting" && !request.unwitnessed && request.at < witness.at;

export function hearStatus(session: Session, evidence: EvidenceOf<"status">, now: number): Session {
  const { testimony, overdueFrom, at } = evidence;
  if (!testimony) return { ...loseWitness(session, at), unknownFrom: overdueFrom };
  const since = testimony.undated ? dateOf(testimony, at, session) : at;
  const heard = hearWitness(session, { ...testimony, at: Math.min(since, now) }, now);
  const isPassing = testimony.state === "running" && testimony.cannotVouch;
  return isPassing ? { ...loseWitness(heard, at), choreSince: at } : heard;
}

function hearWitness(before: Session, witness: Witness, now: number): Session {
  // Drop testimony older than the latest, unless the latest is dated in the future: the clock was set back.
  if (before.witness && witness.at < before.witness.at && before.witness.at <= now) return before;
  const session = catchUp(before, witness);
  const { turn } = session;
  // Work that resumes before the turn's end was shown is a queued prompt. Forget that end: another will follow.
  const resumed = witness.state === "running" && turn?.end && turn.end.at < witness.at && endIsUnshown(session);
  return {
    ...session,
    witness,
    turn: resumed ? { ...turn, end: undefined } : turn,
    requests: session.requests.filter((request) => !closes(witness, request)),
    choreSince: undefined,
    unwatchedSince: undefined,
  };
}

/** Testimony that gives no start is the latest all the same. If it repeats the saved state, that state has gone on. */
function dateOf({ state }: Testimony, observedAt: number, { unwatchedSince, shown, witness }: Session): number {
  if (unwatchedSince !== undefined && shown?.state === state) return unwatchedSince;
  return Math.max(observedAt, witness?.at ?? 0);
}

/** After a restart, drops the stored requests and turn if the witness shows that the session has moved on. */
function catchUp(session: Session, witness: Witness): Session {
  const { unwatchedSince, turn, shown, facts } = session;
  if (unwatchedSince === undefined || witness.at <= unwatchedSince) return session;
  const requests = session.requests.filter((request) => request.at > unwatchedSince || request.unwitnessed);
  // A status also changes when a menu closes. With no prompt since the turn, that turn is still the last.
  const wasLeftAlone = witness.state === "idle" && (facts.promptedAt ?? Infinity) < (turn?.end?.at ?? 0);
  const isCurrent = turn?.end ? turn.end.at > unwatchedSince || wasLeftAlone : witness.state !== "idle";
  const waitGoesOn = requests.some(({ at }) => at <= unwatchedSince);
  return { ...session, requests, turn: isCurrent ? turn : undefined, shown: waitGoesOn ? shown : undefined };
}

/** The hooks decide from here on, starting from the witness's last testimony. */
export function loseWitness(session: Session, lostAt: number): Session {
  const { witness, turn } = session;
  if (!witness) return session;
  // Keep a recent request that the witness has not confirmed: the witness may only have been slow.
  const dialogs = dialogsOf(session);
  const requests = session.requests.filter((open) => dialogs.includes(open) || open.at > lostAt - WITNESS_LAG_MS);
  const isInDoubt = witness.state === "waiting" && !requests.length;
  const next = { ...session, witness: undefined, requests, isInDoubt };
  if (witness.state !== "idle") return turn ? next : { ...next, choreSince: witness.at };
  if (!turn || turn.end || turn.startedAt > witness.at) return next;
  return { ...next, turn: { ...turn, end: { at: witness.at, reason: "interrupted" } } };
}

import type { Evidence, EvidenceOf, Testimony } from "./evidence";
import { mergeFacts } from "./facts";
import { WITNESS_LAG_MS } from "./judge";
import { previewOf } from "./reply";
import { arranged } from "./request-text";
import { canSee, dialogsOf, type Session } from "./session";
import { endIsUnshown, endTurn, enterTurn, hearPrompt, startTurn, viewTurn } from "./turns";

const KEPT_TRAIL = 20;

export type SessionEvidence = Exclude<Evidence, EvidenceOf<"replaces" | "ended">>;

/** Adds one piece of evidence, which may be late or a repeat, to a session. `judge` derives the state. */
export function record(session: Session, evidence: SessionEvidence, now: number): Session {
  const next = absorb(session, evidence, now);
  // These kinds of evidence say nothing of what the agent is doing, so they do not count as a sign of life.
  const { at, source, type } = evidence;
  if (["seen", "context", "offer", "route", "recalled", "unknown"].includes(type)) return next;
  const fromAgent = !["viewed", "conflict", "muted", "snoozed", "suspended"].includes(type);
  const endsDoubt = fromAgent && type !== "witness-lost";
  return {
    ...next,
    isLeaving: type === "witness" || type === "turn-started" ? undefined : next.isLeaving,
    ...(endsDoubt && { isInDoubt: undefined, unknownFrom: undefined }),
    clearedAt: session.requests.length && !next.requests.length ? at : next.clearedAt,
    heardAt: fromAgent ? Math.min(now, Math.max(at, next.heardAt)) : next.heardAt,
    trail: [...next.trail, { at, source, said: summarise(evidence) }].slice(-KEPT_TRAIL),
  };
}

function absorb(session: Session, evidence: SessionEvidence, now: number): Session {
  switch (evidence.type) {
    case "seen":
      return { ...session, facts: mergeFacts(session.facts, evidence.facts) };
    case "turn-started":
      return startTurn(session, evidence);
    case "activity": {
      // Activity never reopens an ended turn, but it can be the first evidence of a new turn.
      const isNews = !session.turn || (evidence.turn && !session.knownTurns.includes(evidence.turn));
      return isNews ? enterTurn(session, evidence) : session;
    }
    case "turn-ended":
      return endTurn(session, evidence);
    case "recalled": {
      const { turn } = session;
      if (!turn?.end || turn.end.preview) return session;
      return { ...session, turn: { ...turn, end: { ...turn.end, ...previewOf(evidence.reply, turn.end.reason) } } };
    }
    case "leaving":
      return { ...session, isLeaving: true };
    case "route":
      return { ...session, route: evidence.route };
    case "snoozed": {
      const [since = 0, requests] = [session.shown?.since, dialogsOf(session).map(({ id }) => id)];
      return { ...session, snooze: { until: evidence.until, since, requests } };
    }
    case "chore":
      return { ...session, choreSince: evidence.active ? evidence.at : undefined };
    case "request-opened":
      return openRequest(session, evidence);
    case "request-closed":
      return { ...session, requests: session.requests.filter(({ key }) => key !== evidence.key) };
    case "offer": {
      const { key, offer } = evidence;
      return {
        ...session,
        requests: session.requests.map((open) => (open.key === key ? { ...open, offer, wasOffered: true } : open)),
      };
    }
    case "request-answered":
      return { ...absorb(session, { ...evidence, type: "request-closed" }, now), answeredAt: evidence.at };
    case "context":
      return { ...session, contextPercent: Math.round(evidence.percent) };
    case "conflict":
      return { ...session, conflict: evidence.conflict };
    case "witness":
      return hearWitness(session, { ...evidence.testimony, at: Math.min(dateOf(evidence, session), now) }, now);
    case "witness-lost":
      return loseWitness(session, evidence.at);
    case "unknown":
      return { ...session, unknownFrom: evidence.from };
    case "suspended":
      return { ...session, suspendedAt: evidence.isSuspended ? (session.suspendedAt ?? evidence.at) : undefined };
    case "viewed":
      return viewTurn(session);
    case "muted":
      return { ...session, mutedAt: evidence.muted ? evidence.at : undefined };
    case "prompted":
      return hearPrompt(session, evidence.at);
  }
}

function openRequest(session: Session, { request, at }: EvidenceOf<"request-opened">): Session {
  const { requests, witness } = session;
  const opened = { ...arranged(request, session.facts.cwd), at };
  const known = requests.find(({ key }) => key === request.key);
  if (known && (!known.parts || known.isPartial)) {
    // A request from the state file has lost its text, and takes it from a repeat. So does one that came in part.
    const { kind, summary, tool, parts, isPartial, writes, offer, wasOffered, cannotAnswer } = opened;
    const text = { kind, summary, tool, parts, isPartial, writes, offer, wasOffered, cannotAnswer };
    return { ...session, requests: requests.map((each) => (each === known ? { ...known, ...text } : each)) };
  }
  if (known || (witness && closes(witness, opened))) return session;
  return { ...session, requests: [...requests, opened] };
}

type Witness = Testimony & { at: number };

const closes = (witness: Witness, request: Session["requests"][number]): boolean =>
  witness.state !== "waiting" && canSee(witness, request) && request.at < witness.at;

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

const dateOf = (
  { testimony: { undated, state }, at }: EvidenceOf<"witness">,
  { unwatchedSince, shown }: Session,
): number => (undated && shown?.state === state ? (unwatchedSince ?? at) : at);

/** After a restart, drops the stored requests and turn if the witness shows that the session has moved on. */
function catchUp(session: Session, witness: Witness): Session {
  const { unwatchedSince, turn, shown } = session;
  if (unwatchedSince === undefined || witness.at <= unwatchedSince) return session;
  const requests = session.requests.filter((request) => request.at > unwatchedSince || !canSee(witness, request));
  const isCurrent = turn?.end ? turn.end.at > unwatchedSince : witness.state !== "idle";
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

function summarise(evidence: SessionEvidence): string {
  switch (evidence.type) {
    case "witness":
      return evidence.testimony.state;
    case "turn-ended":
      return `turn ${evidence.reason === "ready" ? "over" : evidence.reason}`;
    case "request-opened":
      return `${evidence.request.kind} requested`;
    case "chore":
      return evidence.active ? "chore started" : "chore done";
    case "muted":
      return evidence.muted ? "muted" : "unmuted";
    case "suspended":
      return evidence.isSuspended ? "suspended" : "running again";
    default:
      return evidence.type.replace("-", " ");
  }
}

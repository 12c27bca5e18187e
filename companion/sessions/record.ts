import type { Evidence, EvidenceOf, Facts } from "./evidence";
import { mergeFacts } from "./facts";
import { SELF_APPROVAL_MS } from "./judge";
import { arranged } from "./request-text";
import { hearRetry } from "./retry";
import { withTrail, type Session } from "./session";
import { endTurn, enterTurn, hearPrompt, startTurn } from "./turns";
import { closes, hearStatus } from "./witness";

export type SessionEvidence = Exclude<Evidence, EvidenceOf<"replaces" | "ended">>;

/** Adds one piece of evidence, which may be late or a repeat, to a session. `judge` derives the state. */
export function record(session: Session, evidence: SessionEvidence, now: number): Session {
  if (evidence.type === "seen") return learn(session, evidence.facts);
  const { at, source, type } = evidence;
  const isTelling = type !== "status" || evidence.testimony;
  const next = absorb(session, evidence, now);
  const isStaying = next.facts.isLeaving && (type === "turn-started" || (type === "status" && isTelling));
  const heard: Session = {
    ...next,
    ...(isTelling && { isInDoubt: undefined, unknownFrom: undefined, blindSpot: undefined }),
    ...(endsRetry(session, evidence) && { retry: undefined }),
    ...(wasSelfApproved(session, next, evidence) && { approvesItself: true }),
    facts: isStaying ? { ...next.facts, isLeaving: undefined } : next.facts,
    clearedAt: session.requests.length && !next.requests.length ? at : next.clearedAt,
    heardAt: Math.min(now, Math.max(at, next.heardAt)),
  };
  return withTrail(heard, { at, source, said: summarise(evidence) });
}

const endsRetry = ({ retry }: Session, { type, at }: SessionEvidence) =>
  retry && type !== "retrying" && type !== "status" && at >= retry.lastAt;

function wasSelfApproved(before: Session, after: Session, evidence: SessionEvidence): boolean {
  const isApproval = evidence.type === "status" || (evidence.type === "request-closed" && !evidence.isAnswered);
  const gone = isApproval ? before.requests.filter(({ id }) => !after.requests.some((open) => open.id === id)) : [];
  return gone.some(({ kind, at }) => kind === "permission" && evidence.at - at < SELF_APPROVAL_MS);
}

function learn(session: Session, news: Facts): Session {
  const { promptedAt } = news;
  const next = { ...session, facts: mergeFacts(session.facts, news) };
  return promptedAt && promptedAt !== session.facts.promptedAt ? hearPrompt(next, promptedAt) : next;
}

function absorb(session: Session, evidence: Exclude<SessionEvidence, EvidenceOf<"seen">>, now: number): Session {
  switch (evidence.type) {
    case "turn-started":
      return startTurn(session, evidence);
    case "activity": {
      // Activity never reopens an ended turn, but it can be the first evidence of a new turn.
      const isNews = !session.turn || (evidence.turn && !session.knownTurns.includes(evidence.turn));
      return isNews ? enterTurn(session, evidence) : session;
    }
    case "turn-ended":
      return endTurn(session, evidence);
    case "retrying":
      return hearRetry(session, evidence);
    case "chore":
      return { ...session, choreSince: evidence.active ? evidence.at : undefined };
    case "request-opened":
      return openRequest(session, evidence);
    case "request-closed":
      return {
        ...session,
        requests: session.requests.filter(({ key }) => key !== evidence.key),
        answeredAt: evidence.isAnswered ? evidence.at : session.answeredAt,
      };
    case "status":
      return hearStatus(session, evidence, now);
  }
}

function openRequest(session: Session, { request, at }: EvidenceOf<"request-opened">): Session {
  const { requests, witness } = session;
  const opened = { ...arranged(request, session.facts.cwd), at };
  const known = requests.find(({ key }) => key === request.key);
  if (!known) return witness && closes(witness, opened) ? session : { ...session, requests: [...requests, opened] };

  // A request from the state file has lost its text, and takes it from a repeat. So does one that came in part.
  const { kind, summary, tool, parts, isPartial, writes, offer, wasOffered, cannotAnswer, announcesEnd } = opened;
  const text = { kind, summary, tool, parts, isPartial, writes, offer, wasOffered, cannotAnswer };
  const repeated = { ...known, ...((!known.parts || known.isPartial) && text), announcesEnd };
  return { ...session, requests: requests.map((each) => (each === known ? repeated : each)) };
}

function summarise(evidence: SessionEvidence): string {
  switch (evidence.type) {
    case "status":
      return evidence.testimony?.state ?? (evidence.overdueFrom ? "no status" : "witness lost");
    case "turn-ended":
      return `turn ${evidence.reason === "ready" ? "over" : evidence.reason}`;
    case "request-opened":
      return `${evidence.request.kind} requested`;
    case "request-closed":
      return evidence.isAnswered ? "request answered" : "request closed";
    case "chore":
      return evidence.active ? "chore started" : "chore done";
    default:
      return evidence.type.replace("-", " ");
  }
}

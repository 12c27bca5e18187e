import type { EvidenceOf } from "./evidence";
import { previewOf } from "./reply";
import { unreadBefore } from "./unread";
import { isUnseen, type Session, type Turn, type TurnEnd } from "./session";

const KEPT_TURNS = 8;
/** How far apart two sources may date the same prompt. */
const PROMPT_SLACK_MS = 1000;

const isEarlierTurn = ({ turn, knownTurns }: Session, id?: string): boolean =>
  id !== undefined && id !== turn?.id && knownTurns.includes(id);

export const endIsUnshown = ({ turn, shown }: Session): boolean =>
  shown?.state === "running" && turn?.end !== undefined && turn.end.at >= shown.since;

export function enterTurn(session: Session, evidence: { turn?: string; at: number; type: string }): Session {
  const { turn: id, at, type } = evidence;
  const knownTurns = id ? [...session.knownTurns, id].slice(-KEPT_TURNS) : session.knownTurns;
  const turn = {
    id,
    startedAt: at,
    isTimed: type === "turn-started",
    taskStartedAt: taskUnderWay(session),
    previousReply: session.turn?.end?.preview,
  };
  return { ...session, turn, earlier: unreadBefore(session), knownTurns, choreSince: undefined };
}

/** When the task began that the session is on, unless it has rested since its last turn began. */
function taskUnderWay({ turn, shown, idleSince = -Infinity }: Session): number | undefined {
  const hasRested = !turn || (turn.end && shown?.state === "idle") || idleSince > turn.startedAt;
  return hasRested ? undefined : (turn.taskStartedAt ?? turn.startedAt);
}

export function startTurn(session: Session, evidence: EvidenceOf<"turn-started">): Session {
  const known = evidence.turn !== undefined && session.knownTurns.includes(evidence.turn);
  const byUser = evidence.byUser && !isScheduled(session, evidence.at);
  const tick = byUser ? undefined : tickAfter(session);
  const entered = known ? session : withTurn(enterTurn(session, evidence), { tick });
  // A turn that has no prompt of its own goes on with the last one.
  const prompt = evidence.byUser ? evidence.prompt : session.turn?.prompt;
  const next = prompt === undefined || isEarlierTurn(session, evidence.turn) ? entered : withTurn(entered, { prompt });
  if (!byUser) return next;
  // The user could type a prompt, so no dialog of an earlier turn is still open.
  return unmute(known ? next : noteReading(session, closeTurnRequests(next, evidence.at)), evidence.at);
}

/** Whoever prompts an agent that is at rest has read its replies, unless they wrote that prompt beforehand. */
function noteReading(before: Session, next: Session): Session {
  const wasAtRest = before.turn?.end ? !endIsUnshown(before) : taskUnderWay(before) === undefined;
  const hasRead = wasAtRest && !before.hasQueuedPrompt;
  return { ...next, earlier: hasRead ? undefined : next.earlier, hasQueuedPrompt: undefined };
}

const withTurn = (session: Session, change: Partial<Turn>): Session =>
  session.turn ? { ...session, turn: { ...session.turn, ...change } } : session;

const isScheduled = ({ scheduledAt = Infinity, facts: { promptedAt = -Infinity } }: Session, at: number): boolean =>
  at > scheduledAt - PROMPT_SLACK_MS && promptedAt < at - PROMPT_SLACK_MS;

/** A turn that follows the last with no rest is part of the same work, which may be the user's. */
export function tickAfter(session: Session): Turn["tick"] {
  const { end, tick } = session.turn ?? {};
  return end && !endIsUnshown(session) ? { unseen: isUnseen(end) } : tick;
}

/** The word that a prompt was typed can come after its turn was taken for a scheduled one. */
export function hearPrompt(session: Session, at: number): Session {
  const startedTurn = session.turn && !session.turn.end && at > session.turn.startedAt - PROMPT_SLACK_MS;
  return unmute(startedTurn ? withTurn(session, { tick: undefined }) : session, at);
}

const unmute = (session: Session, promptedAt: number): Session =>
  promptedAt >= (session.mutedAt ?? Infinity) ? { ...session, mutedAt: undefined } : session;

export function endTurn(session: Session, evidence: EvidenceOf<"turn-ended">): Session {
  const { turn, shown } = session;
  const { at, reason, reply, note, scheduledWork, pauseMs } = evidence;
  if (isEarlierTurn(session, evidence.turn)) return session;
  const isNewTurn = evidence.turn !== undefined && evidence.turn !== turn?.id;
  const atRest = shown?.state === "idle" && (!turn || turn.end !== undefined);
  // An idle session can finish a turn whose start was missed. Any other end is a repeat, or a subagent's error.
  if (atRest && !(reason === "finished" && (isNewTurn || !turn))) return session;
  // A turn whose start was missed was most likely prompted by the user, who had then read the replies before it.
  const next = isNewTurn ? { ...enterTurn(session, evidence), earlier: undefined } : session;
  const tick = scheduledWork && next.turn?.tick;
  const end: TurnEnd = {
    at,
    reason,
    note,
    reply,
    pauseMs,
    scheduledWork: scheduledWork?.note,
    ...previewOf(reply ?? "", reason),
    ...(tick && { isQuiet: true, viewed: !tick.unseen }),
  };
  // Only a finished turn tells of the schedule, which a failure or an interrupt leaves in force.
  const scheduledAt = reason === "finished" ? scheduledWork?.dueAt : session.scheduledAt;
  const ended = { startedAt: at, ...next.turn, end };
  return closeTurnRequests({ ...next, turn: ended, scheduledAt, choreSince: undefined }, at);
}

/** The last subagent has stopped. If the main agent had finished before it, this is when their task has. */
export function endSubagentsWork(session: Session, at: number): Session {
  const { end } = session.turn ?? {};
  const rested = { ...session, subagentsAtWork: undefined };
  return end?.reason === "finished" && !end.viewed ? withTurn(rested, { end: { ...end, at } }) : rested;
}

export function viewTurn(session: Session): Session {
  const { end, tick } = session.turn ?? {};
  // The earlier exchanges of a turn that has ended stay until the next, since the user may be reading them.
  const viewed = { ...session, earlier: end && session.earlier };
  return withTurn(viewed, { end: end && { ...end, viewed: true }, tick: tick && { unseen: false } });
}

export const unviewTurn = (session: Session): Session =>
  session.turn?.end ? withTurn(session, { end: { ...session.turn.end, viewed: false } }) : session;

const closeTurnRequests = (session: Session, at: number): Session => ({
  ...session,
  requests: session.requests.filter((request) => request.outlivesTurn || request.at > at),
});

import type { Offer } from "../../shared/methods";
import type { Row } from "../../shared/protocol";
import { previewOf } from "./reply";
import { dialogsOf, isInTurn, withTrail, type Session } from "./session";
import { endSubagentsWork, unviewTurn, viewTurn } from "./turns";

/** The fields of a session that its agent sets as they are. */
export type AgentsNotes = Pick<
  Session,
  "contextPercent" | "model" | "mode" | "costUsd" | "blindSpot" | "subagentsAtWork" | "isBlurred"
>;

/** What is noted about a session from outside. A note is no sign of life, and a field that is left out stays as it is. */
export interface Notes
  extends AgentsNotes, Pick<Session, "route" | "changes" | "progress" | "outbox" | "hasQueuedPrompt"> {
  /** The user has seen how the last turn ended, or wants it counted as unseen again. */
  isViewed?: boolean;
  /** The user has dealt with an unconfirmed wait, or says so. */
  isDismissed?: true;
  isMuted?: boolean;
  snoozedUntil?: number;
  /** The process has been stopped, as by Ctrl-Z. */
  isSuspended?: boolean;
  conflict?: Row["conflict"];
  /** The last turn's reply, where that is read only after the turn's end. */
  reply?: string;
  /** The answers that Beckon can now send to the request with this key, if any. */
  answers?: { key: string; offer?: Offer };
}

/** `source` is given for a note that `beckon explain` is to list. */
export function annotate(session: Session, notes: Notes, now: number, source?: string): Session {
  const { isViewed, isDismissed, isMuted, snoozedUntil, isSuspended, reply, answers, ...fields } = notes;
  let next: Session = { ...session, ...fields };
  if (session.subagentsAtWork && !next.subagentsAtWork) next = endSubagentsWork(next, now);
  if (isDismissed) next = dismiss(next, now);
  if (isViewed !== undefined) next = isViewed ? viewTurn(next) : unviewTurn(next);
  if (isMuted !== undefined) next.mutedAt = isMuted ? now : undefined;
  if (isSuspended !== undefined) next.suspendedAt = isSuspended ? (session.suspendedAt ?? now) : undefined;
  if (snoozedUntil !== undefined) next = snooze(next, snoozedUntil);
  if (reply) next = withReply(next, reply);
  if (answers) next = withOffer(next, answers);
  return source ? withTrail(next, { at: now, source, said: summarise(notes) }) : next;
}

/** In the middle of a turn the answer may have been Yes or No, so the state is in doubt until evidence comes. */
function dismiss(session: Session, at: number): Session {
  const dialogs = dialogsOf(session);
  const requests = session.requests.filter((open) => !dialogs.includes(open));
  return viewTurn({ ...session, requests, clearedAt: at, isInDoubt: isInTurn(session) || undefined });
}

function snooze(session: Session, until: number): Session {
  const requests = dialogsOf(session).map(({ id }) => id);
  return { ...session, snooze: { until, since: session.shown?.since ?? 0, requests } };
}

function withReply(session: Session, reply: string): Session {
  const { turn } = session;
  if (!turn?.end || turn.end.preview) return session;
  return { ...session, turn: { ...turn, end: { ...turn.end, ...previewOf(reply, turn.end.reason) } } };
}

const withOffer = (session: Session, { key, offer }: NonNullable<Notes["answers"]>): Session => ({
  ...session,
  requests: session.requests.map((open) => (open.key === key ? { ...open, offer, wasOffered: true } : open)),
});

function summarise({ isViewed, isDismissed, isMuted, isSuspended, conflict }: Notes): string {
  if (isDismissed) return "wait dismissed";
  if (isViewed !== undefined) return isViewed ? "viewed" : "marked as unseen";
  if (isMuted !== undefined) return isMuted ? "muted" : "unmuted";
  if (isSuspended !== undefined) return isSuspended ? "suspended" : "running again";
  return conflict ? "conflict" : "snoozed";
}

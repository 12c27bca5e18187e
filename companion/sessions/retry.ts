import { excerpt, timeOfDay } from "../../shared/text";
import type { EvidenceOf } from "./evidence";
import { isInTurn, type Session } from "./session";

type Retry = NonNullable<Session["retry"]>;

/** An error that is fatal, or that the next attempt mends, is over before the row tells of a retry. */
export const RETRY_SHOWS_MS = 3000;
/** A retry that lasts this long is worth an alert. */
const STUCK_MS = 2 * 60_000;
const REASON_LENGTH = 120;

export function hearRetry(session: Session, { at, nextAt, reason }: EvidenceOf<"retrying">): Session {
  if (!isInTurn(session)) return session;
  const since = session.retry?.since ?? at;
  return { ...session, retry: { since, lastAt: at, nextAt, reason: reason && excerpt(reason, REASON_LENGTH) } };
}

/** Silence proves nothing, since an attempt may have worked. Only a planned attempt or a further failure does. */
export const isStuck = ({ since, lastAt, nextAt = lastAt }: Retry): boolean => nextAt - since >= STUCK_MS;

export function describeRetry({ since, nextAt, reason = "API error" }: Retry): string {
  const when = nextAt ? `next attempt at ${timeOfDay(nextAt)}` : `since ${timeOfDay(since)}`;
  return `${reason.replace(/\.$/, "")}; ${when}`;
}

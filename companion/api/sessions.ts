import { BeckonError } from "../../shared/errors";
import type { Feed } from "../feed/feed";
import { judge } from "../sessions/judge";
import type { Notes } from "../sessions/notes";
import type { Handlers } from "./handlers";
import { findRow, noSession } from "./lookup";

const DOUBT = " But no event has come since, and nothing else confirms this state.";
const UNCONFIRMED = " If it has been answered or dismissed in the terminal, nothing would say so.";
const UNREPORTED = "Beckon started this agent. Its process is alive, but it has not reported a session.";

/** The methods that explain or mark one session of this machine. */
export const sessionMethods = (
  feed: Feed,
): Handlers<"explain" | "markSeen" | "markUnseen" | "dismiss" | "mute" | "snooze"> => ({
  explain({ session: id }) {
    const row = findRow(feed.own, id);
    const session = feed.ledger.get(id);
    if (!session) throw noSession(id);
    const caveat = (row.unconfirmed && UNCONFIRMED) || (row.state === "stale" && DOUBT) || "";
    const judged = judge(session, feed.clock.now()).because + caveat;
    const because = session.facts.awaited ? UNREPORTED : judged;
    return { session: row, because, pid: session.facts.process?.pid, evidence: session.trail };
  },
  markSeen({ session, inView }) {
    if (feed.ledger.get(session)) return mark(feed, session, { isViewed: true }, inView ? "in view" : "you");
    feed.amendEnded(session, { unseen: false });
    return {};
  },
  markUnseen({ session }) {
    if (!feed.ledger.get(session)) {
      feed.amendEnded(session, { unseen: true });
      return {};
    }
    const { reason } = findRow(feed.own, session);
    if (reason === "finished" || reason === "failed") return mark(feed, session, { isViewed: false });
    throw new BeckonError("no-reply", "That session has no finished task.", "Only a finished task can be unseen.");
  },
  dismiss({ session, afterVisit }) {
    const { state, unconfirmed } = findRow(feed.own, session);
    if (state !== "waiting" && !unconfirmed)
      throw new BeckonError("not-waiting", "That session is not waiting.", "Nothing to do.");
    // A hook can be lost, so the user's word outweighs all but the agent's own status.
    if (unconfirmed || (!afterVisit && feed.ledger.get(session)?.witness?.state !== "waiting"))
      return mark(feed, session, { isDismissed: true }, afterVisit ? "your visit" : "you");
    throw new BeckonError("confirmed", "That session's dialog is still open.", "Answer it, or snooze the wait.");
  },
  snooze({ session, seconds }) {
    if (seconds && findRow(feed.own, session).state !== "waiting")
      throw new BeckonError("not-waiting", "That session is not waiting.", "Only a wait can be snoozed.");
    return mark(feed, session, { snoozedUntil: feed.clock.now() + seconds * 1000 });
  },
  mute({ session, muted }) {
    return mark(feed, session, { isMuted: muted });
  },
});

/** The row has changed by the time that the caller has its result. */
function mark(feed: Feed, session: string, notes: Notes, source = "you") {
  feed.annotate(session, notes, source);
  feed.flush();
  return {};
}

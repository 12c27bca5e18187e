import type { Problem } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import type { Request } from "./evidence";
import type { Session } from "./session";

export const MAX_SESSIONS = 1000;
export const MAX_OPEN_REQUESTS = 100;
/** In characters, over all open requests. */
const MAX_KEPT_TEXT = 32_000_000;

/** In characters: one prompt or reply, and those of all sessions. */
export const MAX_EXCHANGE_TEXT = 500_000;
const MAX_KEPT_EXCHANGES = 8_000_000;

export const TOO_MANY_SESSIONS: Problem = {
  code: "full",
  message: `Beckon lists ${MAX_SESSIONS} sessions, and takes no more.`,
  remedy: 'End some sessions. A script ends its row by reporting "ended".',
};

export const TOO_MANY_REQUESTS: Problem = {
  code: "full",
  message: `That session has ${MAX_OPEN_REQUESTS} open requests, and Beckon takes no more.`,
  remedy: "Answer some of those requests.",
};

/** The session to drop from a full list for a live agent: the longest idle of those that have no process. */
export function givesWayTo(newcomer: Session, sessions: Session[]): Session | undefined {
  if (!newcomer.facts.process) return undefined;
  const leftovers = sessions.filter(({ facts, shown }) => !facts.process && shown?.state === "idle");
  return leftovers.sort((a, b) => a.heardAt - b.heardAt)[0];
}

const sizeOf = ({ parts = [] }: Request) => parts.reduce((sum, { text }) => sum + text.length, 0);

const requestsSizeOf = (session?: Session) => session?.requests.reduce((sum, open) => sum + sizeOf(open), 0) ?? 0;

function exchangeSizeOf(session?: Session): number {
  const { turn, earlier = [] } = session ?? {};
  const texts = [turn?.prompt, turn?.end?.reply, ...earlier.flatMap(({ prompt, reply }) => [prompt, reply])];
  return texts.reduce((sum, text = "") => sum + text.length, 0);
}

/** Keeps the totals of the text that sessions hold, and so knows whether there is room for more. */
export function createTextBudget() {
  let requests = 0;
  let exchanges = 0;
  return {
    /** Call whenever a session comes, changes or goes. */
    count(before: Session | undefined, after: Session | undefined) {
      requests += requestsSizeOf(after) - requestsSizeOf(before);
      exchanges += exchangeSizeOf(after) - exchangeSizeOf(before);
    },

    /** Drops the request's text if there is no room for it. The wait still counts, but is answered in its terminal. */
    fitRequest(request: Request): Request {
      if (requests + sizeOf(request) <= MAX_KEPT_TEXT) return request;
      return { ...request, parts: undefined, writes: undefined, offer: undefined, wasOffered: undefined };
    },

    /** Drops the session's prompt and whole reply if there is no room for them. They are then read from the transcript. */
    fitExchange(before: Session | undefined, session: Session): Session {
      const { turn } = session;
      const size = exchangeSizeOf(session);
      const fits = size <= MAX_EXCHANGE_TEXT && exchanges - exchangeSizeOf(before) + size <= MAX_KEPT_EXCHANGES;
      if (!turn || fits) return session;
      const earlier = session.earlier?.map(({ reply = "", question }) => ({ reply: excerpt(reply), question }));
      return {
        ...session,
        earlier,
        turn: { ...turn, prompt: undefined, end: turn.end && { ...turn.end, reply: undefined } },
      };
    },
  };
}

import type { Ended, Row, Snapshot } from "../../../shared/protocol";
import { compareRows } from "../../../shared/sessions";
import { describeAgent, describePlace, describeProject } from "../../../shared/wording";

export const ALL = "all";
export const UNSEEN = "unseen";
export const ENDED = "ended";
/** A filter is ALL, UNSEEN, ENDED, a state, or one of these followed by a name. */
export const PROJECT = "project ";
export const AGENT = "agent ";

export const isLive = (session: Row | Ended): session is Row => "state" in session;

/** In the order of the list. A session that has been resumed is live, and no id is there twice. */
export function sessionsIn(snapshot?: Snapshot): (Row | Ended)[] {
  const { sessions = [], ended = [] } = snapshot ?? {};
  const gone = ended.filter(({ id }) => !sessions.some((row) => row.id === id));
  return [...sessions.toSorted(compareRows), ...gone];
}

/** The subtitle beside the detail pane. A session with no title of its own is named after its folder already. */
export const projectBesideTitle = (session: Row | Ended): string | undefined =>
  describeProject(session) === session.title ? undefined : describeProject(session);

/** Each filter that lets the session through. */
export const filtersOf = (session: Row | Ended): string[] => [
  ALL,
  ...(session.unseen ? [UNSEEN] : []),
  isLive(session) ? session.state : ENDED,
  PROJECT + describeProject(session),
  AGENT + session.agent,
];

export const passing = (filter: string) => (session: Row | Ended) => filtersOf(session).includes(filter);

/** What a search finds a session by, besides its title. */
export function keywordsOf(session: Row | Ended, ...texts: string[]): string[] {
  const words = [describePlace(session), ...texts, session.agent, describeAgent(session)].join(" ").split(/[\s/():,]+/);
  return [...new Set([session.branch ?? "", ...words])].filter(Boolean);
}

import type { Ended, Row } from "../../../shared/protocol";
import { describePlace, projectName } from "../../../shared/wording";

export const ALL = "all";
export const ENDED = "ended";
/** A filter is ALL, ENDED, a state, or one of these followed by a name. */
export const PROJECT = "project ";
export const AGENT = "agent ";

/** Such as `shop` or `devbox:shop`. The worktrees of a repository are one project. */
export const projectOf = (session: Row | Ended): string =>
  [session.host, projectName(session)].filter(Boolean).join(":");

/** The subtitle beside the detail pane. A session with no title of its own is named after its folder already. */
export const projectBesideTitle = (session: Row | Ended): string | undefined =>
  projectOf(session) === session.title ? undefined : projectOf(session);

/** Each filter that lets the session through. */
export const filtersOf = (session: Row | Ended): string[] => [
  ALL,
  "state" in session ? session.state : ENDED,
  PROJECT + projectOf(session),
  AGENT + session.agent,
];

/** What a search finds a session by, besides its title. */
export function keywordsOf(session: Row | Ended, ...texts: string[]): string[] {
  const words = [describePlace(session), ...texts, session.agent].join(" ").split(/[\s/():]+/);
  return [...new Set([session.branch ?? "", ...words])].filter(Boolean);
}

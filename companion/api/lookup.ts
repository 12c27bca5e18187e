import { BeckonError } from "../../shared/errors";
import type { Ended, Row } from "../../shared/protocol";
import { bareId } from "../../shared/sessions";
import { excerpt } from "../../shared/text";
import { describePlace } from "../../shared/wording";
import type { Named } from "../feed/departures";
import type { RowList } from "../feed/feed";

const SHORTEST_ID_END = 6;
const LISTED_CANDIDATES = 10;

/** With `toAct`, a name that also fits a conversation that has gone is refused: the user may mean that one. */
export function findRow(list: RowList, name: string, toAct = false): Row {
  const byId = list.get(name)?.row;
  if (byId) return byId;
  const found = findByName(list, name);
  if (!found) throw noSession(name);
  if (!("state" in found))
    throw new BeckonError("no-session", `"${excerpt(found.title, 60)}" has ended.`, {
      advice: "It can be resumed.",
      action: { name: "open-session", session: found.id },
    });

  const rival = toAct ? describeDeparted(list, name, found) : undefined;
  if (!rival) return found;
  throw new BeckonError(
    "ambiguous",
    `"${excerpt(name, 60)}" may mean ${rival}, which has ended or was cleared.`,
    `If you mean this session, name it by its id:${lineFor(found)}`,
  );
}

export function findEnded(list: RowList, name: string): Ended | undefined {
  const found = findByName(list, name);
  return found && "endedAt" in found ? found : undefined;
}

export const noSession = (name: string) =>
  new BeckonError("no-session", `There is no session "${excerpt(name, 60)}".`, {
    advice: "It may have ended.",
    action: { name: "list-sessions" },
  });

/** How well a name fits a session, best first. */
const FIT = { id: 0, name: 1, partOfTitle: 2, none: 3 };

const isPartOfId = (session: Named, name: string) =>
  name.includes(":")
    ? session.id.startsWith(name)
    : bareId(session).startsWith(name) || (name.length >= SHORTEST_ID_END && session.id.endsWith(name));

/** People name a session by either end of its id, by its title, branch or worktree, or else by part of its title. */
function fitOf(session: Named, name: string): number {
  const { id, title, branch, worktree } = session;
  const lower = name.toLowerCase();
  if (id === name || bareId(session) === name) return FIT.id;
  if (isPartOfId(session, name) || [title, branch, worktree].some((each) => each?.toLowerCase() === lower))
    return FIT.name;
  // An id that has gone must not be found in the title of another session.
  return !/^\S+:\S+$/.test(name) && title.toLowerCase().includes(lower) ? FIT.partOfTitle : FIT.none;
}

/** A live session wins over an ended one, unless the ended one fits better. */
function findByName(list: RowList, name: string): Row | Ended | undefined {
  const groups: (Row | Ended)[][] = [list.rows(), list.ended()];
  const matches =
    [FIT.id, FIT.name, FIT.partOfTitle]
      .flatMap((fit) => groups.map((group) => group.filter((session) => fitOf(session, name) === fit)))
      .find(({ length }) => length) ?? [];
  if (matches.length < 2) return matches[0];
  throw new BeckonError(
    "ambiguous",
    `"${excerpt(name, 60)}" fits ${matches.length} sessions.`,
    `Name one of these:${matches.slice(0, LISTED_CANDIDATES).map(lineFor).join("")}`,
  );
}

/** A conversation that has gone, and that the name fits at least as well as the session that was `found`. */
function describeDeparted(list: RowList, name: string, found: Row): string | undefined {
  const fit = fitOf(found, name);
  if (fit === FIT.id) return undefined;
  const rival = [...list.departed(), ...list.ended()].find((session) => fitOf(session, name) <= fit);
  if (rival) return `"${excerpt(rival.title, 60)}"`;
  return list.hasForgottenOne() && !isPartOfId(found, name) ? "a conversation from before Beckon's restart" : undefined;
}

const lineFor = (session: Row | Ended) =>
  `\n  ${session.id}  ${excerpt(`${session.title}, in ${describePlace(session) || "no folder"}`, 120)}`;

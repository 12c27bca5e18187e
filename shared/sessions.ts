import { STATES, type Ended, type Row, type State } from "./protocol";

/** Waiting (longest first), idle (unseen questions, the other unseen, then the latest first), running, stale. */
export function compareRows(a: Row, b: Row): number {
  return (
    STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
    Number(b.unseen) - Number(a.unseen) ||
    Number(b.unseen && !!b.question) - Number(a.unseen && !!a.question) ||
    (a.state === "idle" ? b.since - a.since : a.since - b.since) ||
    Number(a.id > b.id) - Number(a.id < b.id)
  );
}

/** The states that have rows, in order. */
export function groupByState(rows: Row[]): { state: State; rows: Row[] }[] {
  const sorted = rows.toSorted(compareRows);
  return STATES.map((state) => ({ state, rows: sorted.filter((row) => row.state === state) })).filter(
    (group) => group.rows.length > 0,
  );
}

/** Follows the machine's name in the id of a remote session, as in `devbox::script:build`. No local id has it. */
export const HOST_MARK = "::";

/** An id without the names of its machine and its agent, which is how people type it. */
export const bareId = ({ id }: Pick<Row, "id">): string => id.replace(/^(.*?::)?[^:]*:/, "");

/** The command line also takes a request by this many characters from the end of its id. */
export const SHORT_REQUEST_ID = 8;

export const countsAsWaiting = (row: Row): boolean => row.state === "waiting" && !row.muted && !row.snoozedUntil;
export const countsAsUnseen = (row: Row): boolean => row.unseen && !row.muted;
export const isUnseenDeath = ({ how, unseen }: Ended): boolean => how === "died" && unseen;

export interface Tally {
  waiting: number;
  unseen: number;
  icon: "waiting" | "unseen" | "quiet";
}

/** All that the closed menu-bar item shows. */
export function tally(rows: Row[], ended: Ended[] = []): Tally {
  const waiting = rows.filter(countsAsWaiting).length;
  const unseen = rows.filter(countsAsUnseen).length + ended.filter(isUnseenDeath).length;
  if (waiting) return { waiting, unseen, icon: "waiting" };
  return { waiting, unseen, icon: unseen ? "unseen" : "quiet" };
}

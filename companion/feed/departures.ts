import type { Row } from "../../shared/protocol";
import type { ListedSession } from "../sessions/session";

const KEPT_DEPARTURES = 100;
const KEPT_MS = 24 * 60 * 60_000;
/** Titles are not saved. So for this long, any name but an id may be meant for one that left before a restart. */
const FORGOTTEN_MS = 60 * 60_000;

export type Named = Pick<Row, "id" | "title" | "branch" | "worktree" | "cwd">;

/** Remembers the conversations that have left the list, by /clear too, so that their names do not pass to others. */
export function createDepartures(storedLastAt = 0) {
  const listed = new Map<string, Row>();
  let departed: (Named & { at: number })[] = [];

  return {
    lastAt: () => departed[0]?.at ?? storedLastAt,
    hasForgotten: (now: number) => now - storedLastAt < FORGOTTEN_MS,
    all: (now: number): Named[] => departed.filter(({ id, at }) => now - at < KEPT_MS && !listed.has(id)),

    takeUpdate(changes: ListedSession[], now: number) {
      for (const { session, row } of changes) {
        const last = listed.get(session.id);
        if (row) listed.set(session.id, row);
        else listed.delete(session.id);
        // With no turn there was nothing to answer, and a stand-in for a starting agent has that agent's own names.
        if (row || !last || !(session.turn || last.requests.length)) continue;
        const { id, title, branch, worktree, cwd } = last;
        const others = departed.filter((each) => each.id !== id);
        departed = [{ id, title, branch, worktree, cwd, at: now }, ...others.slice(0, KEPT_DEPARTURES - 1)];
      }
    },
  };
}

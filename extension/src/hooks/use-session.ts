import { useEffect } from "react";
import type { Ended, Row } from "../../../shared/protocol";
import { sessionsIn } from "../lib/filter";
import { select } from "../lib/selection";
import { useLiveSnapshot } from "./use-live-snapshot";

/**
 * Follows the session that the user has opened a view on, since a pushed view keeps its first props. `session` is
 * missing once it has left the list, or while there is a `problem`.
 */
export function useSession(first: Row | Ended) {
  const { snapshot, problem } = useLiveSnapshot();
  useEffect(() => {
    void select(first.id);
  }, [first.id]);
  const sessions = sessionsIn(snapshot);
  const session = snapshot || problem ? sessions.find(({ id }) => id === first.id) : first;
  return { session, sessions, silenced: snapshot?.silenced ?? [], problem };
}

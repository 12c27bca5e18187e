import { useEffect, useState } from "react";
import { follow } from "../../../shared/client";
import { toProblem } from "../../../shared/errors";
import type { Problem, Snapshot } from "../../../shared/protocol";
import { paths } from "../lib/companion";

/** Either what the companion says now, or why it says nothing. Never cached: rows hold the user's words. */
export function useLiveSnapshot(): { snapshot?: Snapshot; problem?: Problem } {
  const [state, setState] = useState<{ snapshot?: Snapshot; problem?: Problem }>({});

  useEffect(() => {
    const unmounted = new AbortController();
    const onSnapshot = (snapshot: Snapshot) => setState({ snapshot });
    const onLost = (error: unknown) => {
      const problem = toProblem(error);
      setState((last) => (last.problem?.message === problem.message ? last : { problem }));
    };
    const start = async () => follow(paths().socket, { onSnapshot, onLost }, unmounted.signal);
    start().catch(onLost);
    return () => unmounted.abort();
  }, []);

  return state;
}

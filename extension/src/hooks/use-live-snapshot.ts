import { isDeepStrictEqual } from "node:util";
import { useEffect, useState } from "react";
import { toProblem } from "../../../shared/errors";
import type { Problem, Snapshot } from "../../../shared/protocol";
import { connection } from "../lib/companion";

/** The latest snapshot, or why there is none. Never cached, since rows hold the user's text. */
export function useLiveSnapshot(): { snapshot?: Snapshot; problem?: Problem } {
  const [state, setState] = useState<{ snapshot?: Snapshot; problem?: Problem }>({});

  useEffect(() => {
    const unmounted = new AbortController();
    let shown = {};
    function show(news: typeof state) {
      if (!isDeepStrictEqual(news, shown)) setState(news);
      shown = news;
    }
    const onSnapshot = (snapshot: Snapshot) => show({ snapshot });
    const onLost = (error: unknown) => show({ problem: toProblem(error) });
    const start = async () => connection().follow({ onSnapshot, onLost }, unmounted.signal);
    start().catch(onLost);
    return () => unmounted.abort();
  }, []);

  return state;
}

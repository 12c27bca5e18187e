import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { useEffect, useState } from "react";
import type { Result } from "../../../shared/methods";
import type { Ended, Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";
import { isLive } from "../lib/filter";

/** A row does not change when its agent calls a tool, so a running session is asked again this often. */
const REFETCH_MS = 2000;

export type Exchange = Omit<Result<"show">, "session">;

/**
 * What was said and done in the turn that a row shows. It is empty where that cannot be had, as from a machine whose
 * link is down. Never cached, since it is the user's text.
 */
export function useExchange(session: Row | Ended): { exchange?: Exchange; isLoading: boolean } {
  const row = isLive(session) ? session : undefined;
  const turn = JSON.stringify([session.id, row?.since, row && progressOf(row)]);
  const [fetched, setFetched] = useState<{ turn: string; exchange: Exchange }>();

  useEffect(() => {
    const left = new AbortController();
    async function keepFetching() {
      for (let shown: Exchange | undefined; ; await sleep(REFETCH_MS, undefined, { signal: left.signal })) {
        const exchange = await fetchExchange(session).catch(() => ({}));
        if (left.signal.aborted) return;
        if (!isDeepStrictEqual(exchange, shown)) setFetched({ turn, exchange });
        shown = exchange;
        if (row?.state !== "running") return;
      }
    }
    // Only the abort of a sleep rejects.
    keepFetching().catch(() => {});
    return () => left.abort();
  }, [turn]);

  return fetched?.turn === turn ? { exchange: fetched.exchange, isLoading: false } : { isLoading: true };
}

/** Without times or ids, which another machine gives in its own terms. */
const progressOf = ({ state, reply, requests }: Row) => [state, reply, ...requests.map(({ summary }) => summary)];

async function fetchExchange(session: Row | Ended): Promise<Exchange> {
  if (!isLive(session)) return ask("showEnded", { session: session.id });
  const { session: latest, ...exchange } = await ask("show", { session: session.id });
  // If the session has moved on, its text belongs under the row that is on its way.
  return isDeepStrictEqual(progressOf(latest), progressOf(session)) ? exchange : {};
}

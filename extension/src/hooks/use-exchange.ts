import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { useEffect, useState } from "react";
import type { Result, Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";

/** A row does not change when its agent calls a tool, so a running session is asked again this often. */
const REFETCH_MS = 2000;

export type Exchange = Pick<Result<"show">, "prompt" | "reply" | "activity">;

/**
 * The prompt and the reply of the turn that a row shows. They are missing where they cannot be had, as from a machine
 * whose link is down. Never cached, since they are the user's text.
 */
export function useExchange(row: Row): { exchange?: Exchange; isLoading: boolean } {
  const turn = JSON.stringify([row.id, row.since, ...progressOf(row)]);
  const [fetched, setFetched] = useState<{ turn: string; exchange: Exchange }>();

  useEffect(() => {
    const left = new AbortController();
    async function keepFetching() {
      for (let shown: Exchange | undefined; ; await sleep(REFETCH_MS, undefined, { signal: left.signal })) {
        const exchange = await fetchExchange(row);
        if (left.signal.aborted) return;
        if (!isDeepStrictEqual(exchange, shown)) setFetched({ turn, exchange });
        shown = exchange;
        if (row.state !== "running") return;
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

async function fetchExchange(row: Row): Promise<Exchange> {
  const shown = await ask("show", { session: row.id }).catch(() => undefined);
  // If the session has moved on, its text belongs under the row that is on its way.
  if (!shown || !isDeepStrictEqual(progressOf(shown.session), progressOf(row))) return {};
  return { prompt: shown.prompt, reply: shown.reply, activity: shown.activity };
}

import { usePromise } from "@raycast/utils";
import { useEffect } from "react";
import type { WholeRequest } from "../../../shared/methods";
import type { Ended, Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";
import { detailMarkdown } from "../lib/detail-markdown";
import { isLive } from "../lib/filter";
import { useExchange } from "./use-exchange";
import type { Work } from "./use-work";

/** How long a request is shown before it can be answered, so that a key meant for the previous one misses it. */
const READ_MS = 600;

/**
 * What there is to read of a session, for the detail pane and the full view. `onRead` is given its open requests once
 * they have been on the screen long enough to be answered, and is given none when they leave it.
 */
export function useReading(session: Row | Ended, work: Work, onRead: (requests: WholeRequest[]) => void) {
  const open = isLive(session) ? session.requests : [];
  const isAsking = open.length > 0;
  // A request that closes meanwhile fails to load, and the next snapshot removes it anyway.
  const { data, isLoading } = usePromise(fetchRequests, [open], { execute: isAsking, onError() {} });
  useEffect(() => {
    if (!data) return undefined;
    const timer = setTimeout(onRead, READ_MS, data);
    return () => {
      clearTimeout(timer);
      onRead(NONE);
    };
  }, [data]);
  const turn = useExchange(session);
  const markdown = detailMarkdown(session, data ?? NONE, turn.exchange, work);
  return { markdown, exchange: turn.exchange, isLoading: (isLoading && isAsking) || turn.isLoading };
}

export const NONE: WholeRequest[] = [];

const fetchRequests = (open: Row["requests"]) => Promise.all(open.map(({ id }) => ask("getRequest", { request: id })));

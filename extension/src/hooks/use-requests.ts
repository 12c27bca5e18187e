import { usePromise } from "@raycast/utils";
import { useEffect, useState } from "react";
import type { Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";

/** A key that was meant for one request must not land on the next, which took its place an instant before. */
const READ_MS = 600;

/** A row's open requests in full, and whether they have been on the screen long enough to be answered. */
export function useRequests(open: Row["requests"]) {
  // A request that closes meanwhile fails to load, and the next snapshot removes it anyway.
  const { data, isLoading } = usePromise(fetchRequests, [open], { onError() {} });
  const requests = (data ?? []).filter(({ id }) => open.some((each) => each.id === id));
  const shown = requests.map(({ id }) => id).join();
  const [read, setRead] = useState<string>();
  useEffect(() => {
    if (!shown) return undefined;
    const timer = setTimeout(() => setRead(shown), READ_MS);
    return () => {
      clearTimeout(timer);
      setRead(undefined);
    };
  }, [shown]);
  return { requests, isLoading, isRead: read === shown };
}

const fetchRequests = (open: Row["requests"]) => Promise.all(open.map(({ id }) => ask("getRequest", { request: id })));

import type { Ended, Row } from "../../../shared/protocol";
import { compareRows, countsAsWaiting } from "../../../shared/sessions";

/**
 * The wait to select after an answer: the one below the row as it was then, or else the first. Undefined while that
 * session has another request open. `rows` may or may not show the answer yet. An unconfirmed wait may be long over.
 */
export function nextWait(rows: Row[], answered: Row, request?: string): Row | undefined {
  if (rows.find(({ id }) => id === answered.id)?.requests.some(({ id }) => id !== request)) return undefined;
  const waits = rows.filter((row) => row.id !== answered.id && countsAsWaiting(row) && !row.unconfirmed);
  return waits.find((row) => compareRows(row, answered) > 0) ?? waits[0];
}

/** The unseen session after this one, going round. */
export function nextUnread(sessions: (Row | Ended)[], from: Row | Ended): Row | Ended | undefined {
  const unread = sessions.filter(({ unseen }) => unseen);
  const next = unread[unread.findIndex(({ id }) => id === from.id) + 1] ?? unread[0];
  return next?.id === from.id ? undefined : next;
}

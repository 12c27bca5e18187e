/** A running task's figures are refreshed this long after a tool. */
const REFRESH_MS = { least: 2000, most: 60_000 };
/** The wait before a refresh is at least this many times as long as the last reading took. */
const REST_RATIO = 20;
/** Most commands change nothing, so each reading that finds no news makes the next wait this many times as long. */
const BACKOFF = 4;

export interface Readings {
  lastTookMs: number;
  /** How many in a row have left the figures as they were, with no edit since. */
  withoutNews: number;
}

/** How long to wait before a checkout is read again, which starts several programs. */
export function refreshDelay({ lastTookMs, withoutNews }: Readings): number {
  const delay = Math.max(REFRESH_MS.least * BACKOFF ** withoutNews, lastTookMs * REST_RATIO);
  return Math.min(delay, REFRESH_MS.most);
}

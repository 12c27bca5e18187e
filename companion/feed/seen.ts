import type { Services } from "../config/services";
import { createAlarm, sleepOn } from "../system/clock";
import { readProcessTable } from "../system/processes";
import type { SessionDirectory } from "./directory";
import type { Feed } from "./feed";

const SHORTEST_PAUSE_MS = 1500;
const LONGEST_PAUSE_MS = 30_000;

/** Looking takes at most a tenth of the time, and grows rarer while nothing changes. */
const pauseAfter = (costMs: number, quietMs: number) =>
  Math.min(LONGEST_PAUSE_MS, Math.max(SHORTEST_PAUSE_MS + quietMs / 20, costMs * 10));

/**
 * Marks a finished turn as seen once the user goes and looks at it. Nothing runs while there is none that they may be at.
 * Returns a function to call when the settings have changed.
 */
export function watchUnseen(
  feed: Pick<Feed, "subscribe">,
  directory: SessionDirectory,
  markSeen: (session: string, inView: boolean) => Promise<unknown>,
  { config, clock, signal }: Services,
): () => void {
  const lookAfter = createAlarm(clock, signal, look);
  function isWorthALook(id: string): boolean {
    const listed = directory.get(id);
    return !!listed?.row?.unseen && !listed.session.isBlurred;
  }
  const unseen = () => (config()["alerts.quietInView"] ? directory.rows().filter(({ id }) => isWorthALook(id)) : []);
  let changedAt = 0;
  let costMs = 0;
  let isLooking = false;
  let pausedAt: number | undefined;

  function schedule() {
    if (isLooking) return;
    const now = clock.elapsed();
    pausedAt = unseen().length ? (pausedAt ?? now) : undefined;
    lookAfter(pausedAt === undefined ? Infinity : pausedAt + pauseAfter(costMs, now - changedAt) - now);
  }

  async function look() {
    isLooking = true;
    const startedAt = clock.elapsed();
    const table = readProcessTable();
    // One at a time, so that many unseen turns do not start many programs at once.
    for (const { id, since } of unseen()) {
      const isSameTurn = () => directory.get(id)?.row?.since === since;
      try {
        const inView = await directory.jumpTarget(id).isInView(table, undefined, since);
        if (inView && isSameTurn()) await markSeen(id, true);
      } catch {
        // The session has ended, or its machine cannot be reached. The next look tries again.
      }
      // A look that starts no program would otherwise keep hooks waiting until the round is over.
      await sleepOn(clock, 0);
    }
    costMs = clock.elapsed() - startedAt;
    pausedAt = undefined;
    isLooking = false;
    schedule();
  }

  function onChange() {
    changedAt = clock.elapsed();
    schedule();
  }
  // A terminal that gains the focus changes no row.
  feed.subscribe(({ isNews, touched }) => (isNews || touched.some(isWorthALook)) && onChange());
  return onChange;
}

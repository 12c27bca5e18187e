import pLimit from "p-limit";
import type { SessionDirectory } from "../feed/directory";
import { sleepOn, type Clock } from "../system/clock";
import { readProcessTable, type ProcessTable } from "../system/processes";

/** A terminal that takes longer than this to say what is in front must not hold the alert back. */
const LIMIT_MS = 3000;
/** A check starts programs, and nothing else is heard while one is being started. */
const AT_ONCE = 4;
const SHARED_MS = 500;

/** Returns a function that says whether the user is looking at a session. False if that is not known in time. */
export function createViewChecks(directory: SessionDirectory, clock: Clock) {
  const inTurn = pLimit(AT_ONCE);
  let latest: { table: ProcessTable; at: number } | undefined;
  let lastQueued: Promise<boolean> | undefined;

  /** The checks of a burst share their readings, but none takes one from before it was asked for. */
  function sharedTable(askedAt: number): ProcessTable {
    const now = clock.elapsed();
    if (!latest || latest.at < askedAt || now - latest.at > SHARED_MS) latest = { table: readProcessTable(), at: now };
    return latest.table;
  }

  async function check(id: string, isQueued: boolean, deadline: number): Promise<boolean> {
    if (isQueued) await sleepOn(clock, 0);
    if (clock.elapsed() >= deadline) return false;
    const checked = directory.jumpTarget(id).isInView(isQueued ? sharedTable(deadline - LIMIT_MS) : undefined);
    return !!(await Promise.race([checked.catch(() => false), sleepOn(clock, deadline - clock.elapsed())]));
  }

  return async function isInView(id: string): Promise<boolean> {
    const isQueued = inTurn.activeCount >= AT_ONCE;
    const deadline = clock.elapsed() + LIMIT_MS;
    const own = inTurn(check, id, isQueued, deadline);
    if (isQueued) lastQueued = own;
    const inView = await own;
    // The checks of a burst end together, so that its alerts do too.
    if (lastQueued) await Promise.race([lastQueued, sleepOn(clock, deadline - clock.elapsed())]);
    if (lastQueued === own) lastQueued = undefined;
    return inView;
  };
}

import { createAlarm, type Clock } from "./clock";

export const BRISK_MS = 250;
export const SLOW_MS = 3000;
/** The delay while all sessions are idle, when any change comes with a hook. It is reached by degrees. */
export const RESTING_MS = 20_000;
/** How long polling stays brisk after a hook. The terminal shows the hook's effect within this time. */
const BURST_MS = 2500;

/**
 * Polls something that sends no events. `poll` returns how soon it is next needed, or Infinity.
 * `poll` should stamp its evidence with `changedAfter`, so that it cannot overrule a hook that arrives meanwhile.
 */
export function adaptivePoll(poll: (changedAfter: number) => Promise<number>, clock: Clock, signal: AbortSignal) {
  const pollAfter = createAlarm(clock, signal, pollNow);
  let polling: Promise<void> | undefined;
  let briskUntil = 0;

  function delayBeforeNext(needed: number): number {
    const quietMs = clock.elapsed() - briskUntil;
    if (quietMs < 0) return BRISK_MS;
    return needed === RESTING_MS ? Math.min(needed, SLOW_MS + quietMs / 2) : needed;
  }

  function pollNow(): Promise<void> {
    pollAfter(Infinity);
    polling ??= poll(clock.now() - BRISK_MS).then((needed) => {
      polling = undefined;
      pollAfter(delayBeforeNext(needed));
    });
    return polling;
  }

  return {
    now: pollNow,
    /** As `now`, but a poll that is under way does not count. */
    async afresh() {
      await polling;
      await pollNow();
    },
    /** Something has just happened, so poll at once, and often for a moment. */
    hurry() {
      const wasBrisk = clock.elapsed() < briskUntil;
      briskUntil = clock.elapsed() + BURST_MS;
      if (!wasBrisk) void pollNow();
    },
  };
}

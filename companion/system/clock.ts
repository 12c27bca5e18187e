/** Timers stand still while the machine sleeps, so a long one would fire late. */
const LONGEST_TIMER_MS = 30_000;

/** Time, for the parts that tests replay on a clock of their own. */
export interface Clock {
  now(): number;
  /** For measuring how long something takes. Unlike `now`, it never jumps. */
  elapsed(): number;
  /** Returns a function that cancels. A long delay ends early, so the callback must check whether it is due. */
  after(delayMs: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delayMs, callback) {
    if (delayMs > 0) {
      const timer = setTimeout(callback, Math.min(delayMs, LONGEST_TIMER_MS)).unref();
      return () => clearTimeout(timer);
    }
    const immediate = setImmediate(callback);
    return () => clearImmediate(immediate);
  },
};

export const sleepOn = (clock: Clock, delayMs: number) => new Promise<void>((wake) => clock.after(delayMs, wake));

/** Returns a function that sets the alarm, in place of its last setting. Infinity turns it off. */
export function createAlarm(clock: Clock, signal: AbortSignal, ring: () => unknown): (delayMs: number) => void {
  let cancel: (() => void) | undefined;
  return (delayMs) => {
    cancel?.();
    cancel = delayMs < Infinity ? clock.after(delayMs, () => signal.aborted || ring()) : undefined;
  };
}

import { useEffect, useState } from "react";

const CHECK_MS = 1000;

/**
 * Gives the time, and renders again whenever that changes what `labels` returns. Raycast warns that it may end a
 * command that keeps rendering with nothing changed.
 */
export function useClock(labels: (now: number) => string[]): number {
  const [, tick] = useState(0);
  const now = Date.now();
  useEffect(() => {
    const shown = labels(now).join();
    const clock = setInterval(() => labels(Date.now()).join() !== shown && tick((count) => count + 1), CHECK_MS);
    return () => clearInterval(clock);
  });
  return now;
}

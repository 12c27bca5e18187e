import { useEffect, useState } from "react";

/** The time, for durations that keep counting while the list is open. */
export function useNow(): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const clock = setInterval(() => tick((count) => count + 1), 1000);
    return () => clearInterval(clock);
  }, []);
  return Date.now();
}

import type { Problem } from "../../shared/protocol";
import type { Log } from "./log";

export interface Problems {
  /** Raises the problem of one part of the companion, or with none, clears it. */
  set(part: string, problem?: Problem): void;
  list(): Problem[];
}

/** What is wrong right now. It travels in every snapshot, so that the menu and `doctor` can say so. */
export function createProblems(log: Log, onChange: () => void): Problems {
  const current = new Map<string, Problem>();
  return {
    list: () => [...current.values()],
    set(part, problem) {
      if (problem?.message === current.get(part)?.message) return;
      if (problem) current.set(part, problem);
      else current.delete(part);
      log(`${part}: ${problem?.message ?? "back to normal"}`);
      onChange();
    },
  };
}

import { toProblem } from "../../shared/errors";
import type { Problem } from "../../shared/protocol";
import type { Log } from "./log";
import { createTopic } from "./topic";

/** What is wrong right now. It travels in every snapshot, so that the menu and `doctor` can say so. */
export function createProblems(log: Log) {
  const current = new Map<string, Problem>();
  const changes = createTopic();

  /** Raises the problem of one part of the companion, or with none, clears it. */
  function set(part: string, problem?: Problem): void {
    if (problem?.message === current.get(part)?.message) return;
    if (problem) current.set(part, problem);
    else current.delete(part);
    log(`${part}: ${problem?.message ?? "back to normal"}`);
    changes.publish();
  }

  /** Does some work for a part. What it throws is that part's problem, until an attempt succeeds. */
  function attempt<T>(part: string, work: () => T): T | undefined {
    try {
      const result = work();
      set(part);
      return result;
    } catch (error) {
      set(part, toProblem(error));
      return undefined;
    }
  }

  function succeeds(part: string, work: () => void): boolean {
    attempt(part, work);
    return !current.has(part);
  }

  return { set, attempt, succeeds, list: () => [...current.values()], onChange: changes.subscribe };
}

export type Problems = ReturnType<typeof createProblems>;

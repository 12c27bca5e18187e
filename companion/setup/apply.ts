import { setTimeout as sleep } from "node:timers/promises";
import type { Step } from "../../shared/steps";
import { BeckonError, toProblem } from "../../shared/errors";
import type { Applied } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { LeftAlone } from "../system/editing/edit";
import { acquireLock, type Lock } from "../system/lock";
import { meaningOf } from "./actions";

const WAIT_FOR_OTHER_MS = 120_000;

const NOT_YET = {
  code: "unfinished",
  message: "This was left undone, so that the removal can be repeated.",
  remedy: "Mend what failed above, then try again.",
};

export type StepResult = Step & Applied;

/** Carries out a plan, and yields each step's result. Two plans never run at once: the second waits for the first. */
export async function* applySteps(paths: Paths, steps: Step[]): AsyncGenerator<StepResult> {
  const lock = await waitForLock(paths.setupLock);
  let hasFailed = false;
  try {
    for (const step of steps) {
      const result: StepResult =
        step.kind === "final" && hasFailed ? { ...step, problem: NOT_YET } : await attempt(paths, step);
      yield result;
      if (result.problem && step.kind === "vital") return;
      hasFailed ||= !!result.problem;
    }
  } finally {
    lock.release();
  }
}

async function attempt(paths: Paths, step: Step): Promise<StepResult> {
  try {
    const [, run] = await meaningOf(step.action, paths);
    const said = await run();
    return { ...step, ...(typeof said === "string" ? { remark: said } : said) };
  } catch (error) {
    const snippet = error instanceof LeftAlone ? error.snippet : undefined;
    return { ...step, problem: toProblem(error), snippet };
  }
}

async function waitForLock(folder: string): Promise<Lock> {
  for (const deadline = performance.now() + WAIT_FOR_OTHER_MS; ; await sleep(200)) {
    const lock = await acquireLock(folder);
    if (!("pid" in lock)) return lock;
    if (performance.now() > deadline) {
      const remedy = "Try again when it has ended.";
      throw new BeckonError("busy", `Another setup is still running (pid ${lock.pid}).`, remedy);
    }
  }
}

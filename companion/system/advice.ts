import type { Finding } from "../../shared/steps";
import { remedyFields, type Remedy } from "../../shared/errors";

/** What one of doctor's checks has found. */
export type Advice = Omit<Finding, "topic">;

function advice(level: Advice["level"]) {
  return (message: string, remedy?: Remedy): Advice => ({ level, message, ...(remedy && remedyFields(remedy)) });
}

export const ok = advice("ok");
export const note = advice("note");
export const problem = advice("problem");

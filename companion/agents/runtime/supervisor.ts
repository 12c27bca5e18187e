import { describeCrash } from "../../system/crash";
import type { Problems } from "../../system/problems";

/**
 * Runs one reading of a witness. If that throws, it resolves with undefined, the failure is shown as a problem until a
 * later reading works, and `onFailure` is called to hand the sessions back to their hooks.
 */
export type Supervise = <T>(
  witness: string,
  read: () => T | Promise<T>,
  onFailure?: () => unknown,
) => Promise<T | undefined>;

/** Witnesses read formats that no agent documents. A reading that throws must disable only that witness. */
export function createSupervisor(agent: string, problems: Problems): Supervise {
  return async (witness, read, onFailure) => {
    const part = `${agent} ${witness}`;
    try {
      const result = await read();
      problems.set(part);
      return result;
    } catch (error) {
      problems.set(part, {
        code: "witness-failed",
        message: `Beckon failed to read ${agent}'s ${witness}, so a state may be out of date: ${describeCrash(error)}.`,
        remedy: "Update Beckon. If that does not help, report this message as a bug.",
      });
      onFailure?.();
      return undefined;
    }
  };
}

import type { Action, Problem } from "./actions";
import { commandWords } from "./command-words";
import { fieldsOf } from "./text";

export type { Problem } from "./actions";

/** What to do about a failure. Its words must suit every client, so whatever takes a command is an `action`. */
export type Remedy = string | { advice?: string; action: Action };

/** A remedy in the form in which it is sent. */
export function remedyFields(remedy: Remedy): Pick<Problem, "remedy" | "advice" | "action"> {
  if (typeof remedy === "string") return { remedy };
  return { remedy: [remedy.advice, commandWords(remedy.action)].filter(Boolean).join(" "), ...remedy };
}

export const remedyOf = ({ remedy, advice, action }: Omit<Problem, "code">): Remedy =>
  action ? { advice, action } : remedy;

export const problemOf = (code: string, message: string, remedy: Remedy): Problem => ({
  code,
  message,
  ...remedyFields(remedy),
});

/** A failure that a person can act on: what happened, and what to do about it. */
export class BeckonError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly remedy: Remedy,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  static from = (problem: Problem) => new BeckonError(problem.code, problem.message, remedyOf(problem));
}

export const NOT_RUNNING = "not-running";

export const notRunning = () => new BeckonError(NOT_RUNNING, "Beckon is not running.", { action: { name: "start" } });

export const notAnswering = () =>
  new BeckonError(NOT_RUNNING, "Beckon is not answering.", { action: { name: "restart" } });

export function toProblem(error: unknown): Problem {
  if (error instanceof BeckonError) return problemOf(error.code, error.message, error.remedy);
  return problemOf("failed", messageOf(error), { action: { name: "show-checks" } });
}

export const messageOf = (error: unknown): string => String(fieldsOf(error).message ?? error);

/** The `code` of a system error, such as ENOENT, or of a BeckonError. */
export const codeOf = (error: unknown): unknown => fieldsOf(error).code;

/** Undefined if `read` throws. For reads whose failure only means that there is nothing to read. */
export function orUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

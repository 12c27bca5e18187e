import { createColors } from "picocolors";
import { BeckonError, codeOf, NOT_RUNNING, toProblem } from "../../shared/errors";
import { printable, toWireJson } from "../../shared/text";

/** Any other failure exits with 1. */
const EXIT_STATUSES: Record<string, number> = { usage: 2, [NOT_RUNNING]: 3 };

export const colours = createColors(!!process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb");

export function print(text = ""): void {
  process.stdout.write(`${text}\n`);
}

/** For a line that holds text of a user or an agent, whose controls must not reach the terminal. */
export const printText = (text: string): void => print(printable(text));

export const printJson = (value: unknown): void => print(toWireJson(value));

export function printProblem(error: unknown): void {
  const { message, remedy } = toProblem(error);
  console.error(printable(`${message}\n${remedy}`));
}

/** Gives a command's failure its message and its exit status. */
export function exitAfter(command: Promise<unknown>): void {
  // `beckon watch | head` is no failure.
  process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1));
  command.catch((error: unknown) => {
    printProblem(error);
    process.exitCode = EXIT_STATUSES[toProblem(error).code] ?? 1;
  });
}

export const isInteractive = (): boolean => !!process.stdin.isTTY && !!process.stdout.isTTY;

export async function confirm(question: string, byDefault: boolean): Promise<boolean> {
  if (!isInteractive()) {
    const remedy = "Add --yes to go ahead.";
    throw new BeckonError("no-terminal", "Nothing was changed: there is no terminal to ask in.", remedy);
  }
  const answer = (await ask(`${question} ${byDefault ? "[Y/n]" : "[y/N]"}`)) ?? "no";
  return answer ? /^y(es)?$/i.test(answer) : byDefault;
}

/** Undefined after Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string | undefined> {
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  const answer = await Promise.race([terminal.question(`${question} `).catch(() => undefined), closed]);
  terminal.close();
  return answer?.trim();
}

/** Aborts on Ctrl-C, on a request to stop, and when the terminal closes. */
export function untilInterrupted(): AbortSignal {
  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interrupted.abort());
  return interrupted.signal;
}

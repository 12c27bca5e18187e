import { createInterface } from "node:readline/promises";
import { createColors } from "picocolors";
import { BeckonError, toProblem } from "../../shared/errors";
import { reveal } from "../../shared/text";

export const colours = createColors(!!process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb");

export const print = (text = ""): void => void process.stdout.write(`${text}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value));

export function printProblem(error: unknown): void {
  const { message, remedy } = toProblem(error);
  process.stderr.write(reveal(`${message}\n${remedy}\n`));
}

export const isInteractive = (): boolean => !!process.stdin.isTTY && !!process.stdout.isTTY;

export async function confirm(question: string, byDefault: boolean): Promise<boolean> {
  if (!isInteractive()) {
    throw new BeckonError(
      "no-terminal",
      "Nothing was changed: there is no terminal to ask in.",
      "Add --yes to go ahead.",
    );
  }
  const answer = (await ask(`${question} ${byDefault ? "[Y/n]" : "[y/N]"}`)) ?? "no";
  return answer ? /^y(es)?$/i.test(answer) : byDefault;
}

/** Undefined after Ctrl-C or Ctrl-D. */
export async function ask(question: string): Promise<string | undefined> {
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

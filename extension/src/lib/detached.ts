import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { environment } from "@raycast/api";
import { plainEnvironment, STARTED_BY } from "../../../shared/environment";

/** A shell gives a background job no standard input unless it is handed over by another descriptor. */
const START_AND_LEAVE = /* sh */ 'exec 3<&0; "$@" <&3 3<&- &';

/** Raycast's own variables are meant for its workers, so Beckon is told only that Raycast started it. */
export const programEnvironment = (): NodeJS.ProcessEnv => ({
  ...plainEnvironment(),
  [STARTED_BY]: environment.raycastVersion,
});

/**
 * Runs a program to its end, and returns what it printed. Raycast ends a command's children when it unloads the
 * command, so a shell starts the program and leaves it. That loses the exit status.
 */
export async function runDetached(
  command: string[],
  env: NodeJS.ProcessEnv,
  { input = "", onLine }: { input?: string; onLine?: (line: string) => void } = {},
): Promise<{ lines: string[]; stderr: string }> {
  const shell = spawn("/bin/sh", ["-c", START_AND_LEAVE, "sh", ...command], { env, cwd: "/", detached: true });
  shell.stdin.on("error", () => {}).end(input);
  const lines: string[] = [];
  createInterface(shell.stdout).on("line", (line) => {
    lines.push(line);
    onLine?.(line);
  });
  const [stderr] = await Promise.all([text(shell.stderr), once(shell, "close")]);
  return { lines, stderr };
}

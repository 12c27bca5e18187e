import { execFile } from "node:child_process";
import { plainEnvironment } from "./environment";
import type { ScriptMessage, ScriptResultMessage } from "./protocol";
import { excerpt } from "./text";

/** Long enough to answer macOS's prompt, and shorter than a client waits for its reply. */
export const PROMPT_MS = 15_000;

/** Values reach a script only as `argv`, never as source. */
export const osascriptArgs = (script: string, args: string[]): string[] => ["-e", script, "--", ...args];

/**
 * Runs a script that macOS would not let the companion run. macOS judges a script by the application that it descends
 * from, and Raycast and terminals have permissions of their own.
 */
export function runForCompanion({ id, script, args }: ScriptMessage): Promise<ScriptResultMessage> {
  const options = { env: plainEnvironment(), timeout: PROMPT_MS, killSignal: "SIGKILL" } as const;
  return new Promise((resolve) => {
    const child = execFile("osascript", osascriptArgs(script, args), options, (failure, stdout, stderr) => {
      // Node reports no failure if it kills a script that had ended unnoticed, though it drops the output.
      const error = failure || child.killed ? excerpt(stderr, 1000) || "it gave no answer" : undefined;
      resolve({ type: "scriptResult", id, stdout, error });
    });
  });
}

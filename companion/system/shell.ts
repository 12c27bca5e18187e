import { spawn } from "node:child_process";
import { userInfo } from "node:os";
import { createInterface } from "node:readline";
import { endGroupOnExit } from "./children";

const TIME_LIMIT_MS = 8000;

/** Runs a command in the user's login shell, whose PATH has the agent on it. */
export const inShell = (command: string) => [userInfo().shell ?? "/bin/sh", "-l", "-i", "-c", command];

/** The PATH that the user's terminals have, or "" if the shell does not tell. Raycast and a login service have another. */
export async function readShellPath(): Promise<string> {
  const [shell = "", ...args] = inShell("/usr/bin/env");
  // An interactive shell takes hold of its terminal, so it gets a session of its own.
  const child = spawn(shell, args, { detached: true, stdio: ["ignore", "pipe", "ignore"] });
  endGroupOnExit(child.on("error", () => {}));
  let path = "";
  // A program that the start-up files leave running can keep the output open, so its end is not awaited.
  for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(TIME_LIMIT_MS) })) {
    if (!line.startsWith("PATH=")) continue;
    path = line.slice("PATH=".length);
    break;
  }
  child.stdout.destroy();
  child.kill("SIGKILL");
  return path;
}

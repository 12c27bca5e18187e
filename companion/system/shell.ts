import { spawn } from "node:child_process";
import { userInfo } from "node:os";
import { createInterface } from "node:readline";
import { endGroupOnExit } from "./children";

const TIME_LIMIT_MS = 8000;

/** Runs a command in the user's login shell, whose PATH has the agent on it. */
export const inShell = (command: string) => [userInfo().shell ?? "/bin/sh", "-l", "-i", "-c", command];

/** Follows the variables, since a program that the start-up files leave running can keep the output open. */
const END = "End of the variables";

/** The variables of a login shell that starts with `env`, or none if it does not tell. Raycast and launchd give few. */
export async function readShellVariables(env = process.env): Promise<Record<string, string>> {
  const [shell = "", ...args] = inShell(`echo; /usr/bin/env; echo ${END}`);
  // An interactive shell takes hold of its terminal, so it gets a session of its own.
  const child = spawn(shell, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  endGroupOnExit(child.on("error", () => {}));
  const variables: Record<string, string> = {};
  for await (const line of createInterface({ input: child.stdout, signal: AbortSignal.timeout(TIME_LIMIT_MS) })) {
    if (line === END) break;
    const [, name, value = ""] = /^(\w+)=(.*)/.exec(line) ?? [];
    if (name) variables[name] = value;
  }
  child.stdout.destroy();
  child.kill("SIGKILL");
  return variables;
}

export const readShellPath = async (): Promise<string> => (await readShellVariables()).PATH ?? "";

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { messageOf } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { isInSilentFolder } from "./folders";

const TIME_LIMIT_MS = 3000;

export type Outcome =
  { ok: true; stdout: string; stderr?: string } | { ok: false; error: string; stdout?: string; timedOut?: boolean };

export interface RunOptions {
  env?: Record<string, string>;
  timeoutMs?: number;
}

/** Runs a program with no shell and a time limit. Never throws. */
export function run(program: string, args: string[], options: RunOptions = {}): Promise<Outcome> {
  const { env, timeoutMs: timeout = TIME_LIMIT_MS } = options;
  const file = isAbsolute(program) ? program : findProgram(program, env?.PATH);
  return new Promise((resolve) => {
    if (!file) return resolve({ ok: false, error: `${program} is not installed` });
    const settings = { env: { ...process.env, ...env }, timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 24 } as const;
    try {
      execFile(file, args, settings, (error, stdout, stderr) => {
        if (!error) return resolve({ ok: true, stdout, stderr });
        // Node's own message would quote the arguments, which may hold a user's text.
        const cause = error.killed ? "did not answer in time" : `failed (${excerpt(stderr) || error.code})`;
        resolve({ ok: false, error: `${program} ${cause}`, stdout, timedOut: error.killed });
      }).stdin?.end();
    } catch (error) {
      resolve({ ok: false, error: `${program} could not start (${messageOf(error)})` });
    }
  });
}

/** A login service has almost no PATH, so the usual folders of package managers are searched too. */
export function searchPath(preferred = ""): string {
  const usual = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", join(homedir(), ".nix-profile/bin")];
  return [preferred, process.env.PATH, ...usual, "/usr/bin", "/bin", "/usr/sbin"].filter(Boolean).join(delimiter);
}

export const findProgram = (name: string, preferredPath = ""): string | undefined =>
  findOnPath(name, searchPath(preferredPath));

export const findOnPath = (name: string, path = process.env.PATH ?? ""): string | undefined =>
  path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isInSilentFolder(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable);

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import QuickLRU from "quick-lru";
import which from "which";
import { plainEnvironment } from "../../shared/environment";
import { messageOf } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { endOnExit } from "./children";
import { isInSilentFolder } from "./folders";

const TIME_LIMIT_MS = 3000;
const STARTS_APPLICATIONS = ["open", "osascript"];

export type Outcome =
  { ok: true; stdout: string; stderr?: string } | { ok: false; error: string; stdout?: string; timedOut?: boolean };

interface RunOptions {
  env?: Record<string, string>;
  timeoutMs?: number;
  /** For standard input. A user's text goes there, since other accounts can read a program's arguments. */
  input?: string;
}

/** Runs a program with no shell and a time limit. Never throws. */
export async function run(program: string, args: string[], options: RunOptions = {}): Promise<Outcome> {
  const { env, input, timeoutMs: timeout = TIME_LIMIT_MS } = options;
  const file = isAbsolute(program) ? program : await findOnAgentsPath(program, env?.PATH);
  return new Promise((resolve) => {
    if (!file) return resolve({ ok: false, error: `${program} is not installed` });
    const inherited = STARTS_APPLICATIONS.includes(program) ? plainEnvironment() : process.env;
    const settings = { env: { ...inherited, ...env }, timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 24 } as const;
    try {
      const child = execFile(file, args, settings, (error, stdout, stderr) => {
        // If this process stalls past the limit, Node drops the unread output of a program that worked, with no error.
        const timedOut = error ? error.killed : child.killed;
        if (!error && !timedOut) return resolve({ ok: true, stdout, stderr });
        // Node's own message would quote the arguments, which may hold a user's text.
        const cause = timedOut ? "did not answer in time" : `failed (${excerpt(stderr) || error?.code})`;
        resolve({ ok: false, error: `${program} ${cause}`, stdout, timedOut });
      });
      // A program that exits without reading its input is reported by its exit status.
      endOnExit(child)
        .stdin?.on("error", () => {})
        .end(input);
    } catch (error) {
      resolve({ ok: false, error: `${program} could not start (${messageOf(error)})` });
    }
  });
}

/** What a program printed, for a caller that needs no cause of a failure. Empty if it failed. */
export async function outputOf(program: string, args: string[], options?: RunOptions): Promise<string> {
  const outcome = await run(program, args, options);
  return outcome.ok ? outcome.stdout : "";
}

/** A login service has almost no PATH, so the usual folders of package managers are searched too. */
export function searchPath(preferred = ""): string {
  const usual = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", join(homedir(), ".nix-profile/bin")];
  return [preferred, process.env.PATH, ...usual, "/usr/bin", "/bin", "/usr/sbin"].filter(Boolean).join(delimiter);
}

export const findProgram = (name: string): string | undefined => findOnPath(name, searchPath());

/** Folders that are on the machine's own disk, and for which macOS never asks permission. */
const SYSTEM_FOLDER = /^\/(usr|s?bin|opt|nix|Applications|System)(\/|$)/;
const SEARCH_MS = 1000;
/** A program that is missing may be installed at any time. One that was found rarely moves. */
const KEEP_MS = { missing: 60_000, found: 600_000 };
const searches = new QuickLRU<string, Promise<Outcome>>({ maxSize: 1000 });

/** Searches an agent's PATH, then Beckon's. The agent's can name a folder that hangs, so a child searches it. */
export async function findOnAgentsPath(name: string, agentsPath = ""): Promise<string | undefined> {
  const folders = agentsPath.split(delimiter).filter((folder) => isAbsolute(folder) && !isInSilentFolder(folder));
  const PATH = folders.join(delimiter);
  if (folders.every((folder) => SYSTEM_FOLDER.test(folder))) return findOnPath(name, searchPath(PATH));
  const key = `${name} ${PATH}`;
  if (!searches.has(key)) {
    const search = run("/bin/sh", ["-c", 'command -v "$0"', name], { env: { PATH }, timeoutMs: SEARCH_MS });
    searches.set(key, search);
    void search.then(({ ok }) => searches.set(key, search, { maxAge: ok ? KEEP_MS.found : KEEP_MS.missing }));
  }
  const found = await searches.get(key);
  return found?.ok ? found.stdout.trimEnd() : findProgram(name);
}

/** A relative entry of the PATH is left out, since it would lead to a program in whichever folder Beckon is in. */
export function findOnPath(name: string, searched = process.env.PATH ?? ""): string | undefined {
  const path = searched.split(delimiter).filter(isAbsolute).join(delimiter);
  return (path && which.sync(name, { path, nothrow: true })) || undefined;
}

import { spawn, type ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { endOnExit } from "./children";
import { realPath } from "./files";

// A project's folder may never answer: macOS holds a read of Documents until its prompt is answered, and a mount can
// die. In this process such a read would keep one of Node's four file threads, and would even keep it from exiting.
// So a child always touches the folder first, and it is the child that waits.

const ANSWER_MS = 1000;

const waiting = new Set<{ folder: string; since: number }>();

/** Opening a folder is what raises macOS's prompt. A folder that does not exist counts as responsive. */
const OPEN = /* sh */ '[ ! -d "$1" ] || exec 3<"$1"';

/** Opens the folder in a child, which then runs a shell script on it as `$1`. It takes as long as the folder does. */
export async function readFolder(folder: string, script = ""): Promise<{ output: string; isRefused: boolean }> {
  const wait = { folder, since: performance.now() };
  try {
    const child = spawn("/bin/sh", ["-c", `${OPEN}\n${script}`, "sh", folder], { cwd: "/", env: {} });
    endOnExit(child).on("error", () => {});
    waiting.add(wait);
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as ChildProcess | Socket).unref();
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr)]);
    return { output, isRefused: /Operation not permitted|Permission denied/.test(errors) };
  } catch {
    // The name holds a NUL, or the system can start no more programs.
    return { output: "", isRefused: false };
  } finally {
    waiting.delete(wait);
  }
}

/** The folders that have kept a child waiting. */
export const silentFolders = (): string[] =>
  [...waiting].filter(({ since }) => performance.now() - since >= ANSWER_MS).map(({ folder }) => folder);

export const isInSilentFolder = (path: string): boolean =>
  silentFolders().some((folder) => `${path}/`.startsWith(`${folder}/`));

const checks = new Map<string, Promise<boolean>>();

/** Whether this process can touch the folder right now without hanging. */
export function isResponsive(folder: string): Promise<boolean> {
  if (isInSilentFolder(folder)) return Promise.resolve(false);
  const check =
    checks.get(folder) ??
    Promise.race([readFolder(folder).then(() => true), sleep(ANSWER_MS, false, { ref: false })]).finally(() =>
      checks.delete(folder),
    );
  checks.set(folder, check);
  return check;
}

/** What does not respond is not missing: a terminal, with its own permissions, may reach it. */
export const isMissing = async (path: string): Promise<boolean> => (await isResponsive(path)) && !existsSync(path);

/** A folder's name without links, or as it was given if it does not answer. */
export const realFolder = async (folder: string): Promise<string> =>
  (await isResponsive(folder)) ? realPath(folder) : folder;

/** `realFolder` for files. One folder is checked at a time, since a patch can name hundreds. */
export async function realFiles(files: string[]): Promise<string[]> {
  const silent = new Set<string>();
  for (const folder of new Set(files.map(dirname))) if (!(await isResponsive(folder))) silent.add(folder);
  return files.map((file) => (silent.has(dirname(file)) ? file : realPath(file)));
}

import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname } from "node:path";
import { BeckonError, codeOf, messageOf } from "../../shared/errors";

/** Undefined when there is no such file. */
export function readText(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (cause) {
    if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") return undefined;
    throw new BeckonError("unreadable", `Cannot read ${file}: ${messageOf(cause)}`, "Check its permissions.", {
      cause,
    });
  }
}

/** Replaces a file whole or not at all, writing through a symbolic link. */
export function writeAtomically(file: string, content: string | Buffer, mode = 0o600): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(draft, content, { mode });
    // The umask has had its say in the above.
    chmodSync(draft, mode);
    renameSync(draft, target);
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft);
    const remedy = "Check the folder's permissions, and that the disk has room.";
    throw new BeckonError("unwritable", `Cannot write ${file}: ${messageOf(cause)}`, remedy, { cause });
  }
}

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The folder's mode is all that keeps other accounts from the socket. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Not empty, already gone, or a link that the user made.
  }
}

/** For showing a path to a person. */
export const tilde = (path: string): string =>
  path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

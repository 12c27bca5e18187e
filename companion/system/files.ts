import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { BeckonError, codeOf, messageOf, orUndefined } from "../../shared/errors";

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

/**
 * Replaces a file whole or not at all, writing through a symbolic link.
 * Without `flush`, a power cut just after the rename can leave the file empty.
 */
export function writeAtomically(file: string, content: string, mode = 0o600, { flush = true } = {}): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(draft, content, { mode, flush });
    // The umask may have taken bits out of the mode.
    chmodSync(draft, mode);
    renameSync(draft, target);
  } catch (cause) {
    orUndefined(() => rmSync(draft));
    throw unwritable(file, cause);
  }
}

export function unwritable(file: string, cause: unknown): BeckonError {
  const remedy = "Check the folder's permissions, and that the disk has room.";
  return new BeckonError("unwritable", `Cannot write ${file}: ${messageOf(cause)}`, remedy, { cause });
}

/** Removes the temporary files that a crash left. Only for a file that no other process writes. */
export function removeDrafts(file: string): void {
  const drafts = readdirSync(dirname(file)).filter(
    (name) => name.replace(/\.\d+\.tmp$/, ".tmp") === `${basename(file)}.tmp`,
  );
  for (const name of drafts) orUndefined(() => rmSync(join(dirname(file), name)));
}

/** Writes a user's file, keeping its mode and its byte order mark. */
export function rewrite(file: string, text: string): void {
  const bom = readText(file)?.startsWith("\uFEFF") ? "\uFEFF" : "";
  writeAtomically(file, bom + text, statSync(file, { throwIfNoEntry: false })?.mode);
}

/** A path with its links resolved, even if the file itself does not exist. */
export const realPath = (file: string): string =>
  orUndefined(() => realpathSync.native(file)) ??
  (dirname(file) === file ? file : join(realPath(dirname(file)), basename(file)));

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The folder's mode is all that keeps other accounts from the socket. */
export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (cause) {
    throw unwritable(folder, cause);
  }
}

export const removeTree = (path: string): void => rmSync(path, { recursive: true, force: true });

/** Does nothing if the folder is not empty, is already gone, or is a link that the user made. */
export const removeIfEmpty = (folder: string): void => orUndefined(() => rmdirSync(folder));

export { tilde } from "../../shared/paths";

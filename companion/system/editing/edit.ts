import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Snippet } from "../../../shared/steps";
import { BeckonError, messageOf } from "../../../shared/errors";
import type { Paths } from "../../../shared/paths";
import { withoutBom } from "../../../shared/text";
import { readText, rewrite, tilde, writeAtomically } from "../files";

/** A change to a user's file. `apply` and `undo` take its text ("" for no file), and throw if it does not parse. */
export interface Edit {
  file: string;
  /** Tells two edits of one file apart. */
  name: string;
  /** Shows that a file may have the change when there is no backup, as on a second machine that shares it. */
  mark: RegExp;
  apply(text: string): string;
  undo(text: string): string;
  /** For the user to paste, if the file cannot be changed. */
  snippet: string;
}

/** A file that Beckon could not change, with the text for the user to put in or take out. */
export class LeftAlone extends BeckonError {
  constructor(
    message: string,
    advice: string,
    readonly snippet: Snippet,
    options?: ErrorOptions,
  ) {
    super("no-edit", message, `${advice}\n${snippet.text}`, options);
  }
}

/** The file's text without its byte order mark. */
export function readUsersFile(file: string): string {
  const text = readText(file) ?? "";
  if (text.includes("\0") || (text && !readFileSync(file).equals(Buffer.from(text))))
    throw new Error("it is not UTF-8");
  return withoutBom(text);
}

/** Returns a remark for the user, if there is one. */
export function applyEdit(edit: Edit, paths: Paths): string | undefined {
  return orExplain(edit, "Mend that and try again, or merge this in yourself, wherever you manage the file:", () => {
    const text = readUsersFile(edit.file);
    const changed = edit.apply(text);
    if (changed === text) return undefined;
    requireWritable(edit.file);
    // The backup is of the file as it was before any entry of Beckon's.
    if (edit.undo(text) === text || !wasApplied(edit, paths)) backUp(edit, paths);
    return replace(edit.file, changed);
  });
}

export function undoEdit(edit: Edit, paths: Paths): string | undefined {
  // A file that Beckon has never written to need not even parse.
  if (!wasApplied(edit, paths) && !edit.mark.test(readText(edit.file) ?? "")) return undefined;
  return orExplain(edit, "Mend that and try again, or take this out yourself:", () => {
    const text = readUsersFile(edit.file);
    const undone = edit.undo(text);
    const { copy, absent } = backupOf(edit, paths);
    let remark: string | undefined;
    if (undone !== text) {
      requireWritable(edit.file);
      // `undo` cannot know which empty tables the file had. If nothing else has changed, restore the backup.
      const original = withoutBom(readText(copy) ?? "");
      const isUntouched =
        wasApplied(edit, paths) && edit.undo(original) === original && undone === edit.undo(edit.apply(original));
      if (isUntouched && existsSync(absent) && !isLink(edit.file)) rmSync(edit.file);
      else remark = replace(edit.file, isUntouched && existsSync(copy) ? original : undone);
    }
    for (const file of [copy, absent]) rmSync(file, { force: true });
    return remark;
  });
}

const wasApplied = (edit: Edit, paths: Paths): boolean => Object.values(backupOf(edit, paths)).some(existsSync);

function backupOf({ file, name }: Edit, paths: Paths) {
  const copy = join(
    paths.backups,
    `${name}-${createHash("sha256").update(file).digest("hex").slice(0, 8)}-${basename(file)}`,
  );
  return { copy, absent: `${copy}.absent` };
}

function backUp(edit: Edit, paths: Paths): void {
  const { copy, absent } = backupOf(edit, paths);
  const text = readText(edit.file);
  writeAtomically(text === undefined ? absent : copy, text ?? "");
  rmSync(text === undefined ? copy : absent, { force: true });
}

const isLink = (file: string) => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();

/** Replacing a file by renaming needs only the folder's permission, so the file's own is checked here. */
function requireWritable(file: string): void {
  if (!existsSync(file)) {
    if (isLink(file)) throw new Error("it is a link to a file that does not exist");
    return;
  }
  if (!(statSync(file).mode & 0o222)) throw new Error("it is read-only");
  accessSync(file, constants.W_OK);
}

function replace(file: string, text: string): string | undefined {
  rewrite(file, text);
  return isLink(file) ? `${tilde(file)} is a link, so ${tilde(realpathSync(file))} was changed.` : undefined;
}

function orExplain<T>({ file, snippet }: Edit, remedy: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const message = `${tilde(file)} was left as it is: ${messageOf(cause)}.`;
    throw new LeftAlone(message, remedy, { file: tilde(file), text: snippet }, { cause });
  }
}

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { STARTED_BY } from "../../shared/environment";
import { orUndefined } from "../../shared/errors";
import type { Applied } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { shellCommand } from "../../shared/text";
import { tilde } from "../system/files";
import { findOnPath } from "../system/run";
import { readShellPath } from "../system/shell";
import { recordFoldersOf, updateRecord } from "./record";

/** The folders of the user's PATH. Raycast has a PATH of its own or none, so from there the shell is asked. */
async function pathFolders(): Promise<string[]> {
  const path = process.env[STARTED_BY] ? await readShellPath() : process.env.PATH;
  return path?.split(delimiter) ?? [];
}

const usualLinks = () => [join(homedir(), ".local/bin/beckon"), join(homedir(), "bin/beckon")] as const;

/** Where a link would put `beckon` on the PATH. Undefined if none is needed, or the name is taken. */
export async function proposeLink(): Promise<string | undefined> {
  const folders = await pathFolders();
  const link = usualLinks().find((each) => folders.includes(dirname(each))) ?? usualLinks()[0];
  // npx and npm's scripts put a project's commands on the PATH for that one run.
  const lasting = folders.filter((folder) => !folder.endsWith("/node_modules/.bin"));
  const isTaken = findOnPath("beckon", lasting.join(delimiter)) || lstatSync(link, { throwIfNoEntry: false });
  return isTaken ? undefined : link;
}

const isOurs = (link: string, paths: Paths) => orUndefined(() => readlinkSync(link)) === paths.launcher;

/** For when the record of the link has been deleted. */
export const findLink = (paths: Paths) => usualLinks().find((link) => isOurs(link, paths));

/** Returns what is left for the user to do, if anything is. */
export async function createLink(
  link: string,
  paths: Paths,
): Promise<Pick<Applied, "leftToDo" | "snippet"> | undefined> {
  updateRecord(paths, () => ({ link }));
  recordFoldersOf(link, paths);
  mkdirSync(dirname(link), { recursive: true });
  if (!isOurs(link, paths)) symlinkSync(paths.launcher, link);
  if ((await pathFolders()).includes(dirname(link))) return undefined;
  const text = `export PATH=${shellCommand(dirname(link))}:"$PATH"`;
  const leftToDo = `${tilde(dirname(link))} is not on your PATH yet. Add to your shell's profile: ${text}`;
  return { leftToDo, snippet: { file: "Shell Profile", text } };
}

export function removeLink(link: string, paths: Paths): void {
  if (isOurs(link, paths)) rmSync(link);
}

import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Paths } from "../../shared/paths";
import { findOnPath } from "../system/run";

const pathFolders = () => (process.env.PATH ?? "").split(delimiter);

export const isOnPath = (folder: string): boolean => pathFolders().includes(folder);

const entryAt = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Where a link would put `beckon` on the PATH. Undefined if none is needed, or the name is taken. */
export function proposeLink(): string | undefined {
  const usual = join(homedir(), ".local", "bin");
  const link = join([usual, join(homedir(), "bin")].find(isOnPath) ?? usual, "beckon");
  // npx and npm's scripts put a project's commands on the PATH for that one run.
  const lasting = pathFolders().filter((folder) => !folder.endsWith("/node_modules/.bin"));
  return findOnPath("beckon", lasting.join(delimiter)) || entryAt(link) ? undefined : link;
}

export function createLink(link: string, paths: Paths): void {
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(paths.launcher, link);
}

/** Only if it is still Beckon's. */
export function removeLink(link: string, paths: Paths): void {
  if (entryAt(link)?.isSymbolicLink() && readlinkSync(link) === paths.launcher) rmSync(link);
}

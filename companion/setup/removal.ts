import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Paths } from "../../shared/paths";
import { removeIfEmpty, removeTree, tilde } from "../system/files";
import { foreignParts } from "./app";
import { readRecord, updateRecord } from "./record";

/** Removes Beckon's files by name, because BECKON_HOME may hold other things. Returns a remark on what stays. */
export function removeApp(paths: Paths, purge: boolean): string | undefined {
  const { folders, disconnected, made = [] } = readRecord(paths);
  const foreign = foreignParts(paths);
  const parts = [paths.app, paths.hook, paths.launcher, paths.socket, paths.locks, paths.setupLock, paths.install];
  parts.filter((part) => !foreign.includes(part)).forEach(removeTree);
  if (purge) [paths.backups, ...storedFiles(paths)].forEach(removeTree);
  else if ([folders, disconnected ?? {}].flatMap(Object.values).flat().length)
    updateRecord(paths, () => ({ folders, disconnected }));
  [...made, dirname(paths.launcher), paths.runs, dirname(paths.backups), paths.home].forEach(removeIfEmpty);

  if (!existsSync(paths.home)) return undefined;
  return purge
    ? `${tilde(paths.home)} stays: it holds files that are not Beckon's.`
    : `Your settings, the state and the log stay in ${tilde(paths.home)}.`;
}

/** The settings, state and log files, with their .old, .tmp and .unread copies. */
function storedFiles({ home, config, endpoint, remotes, state, log }: Paths): string[] {
  const isOurs = (file: string) =>
    [config, endpoint, remotes, state, log].includes(file.replace(/\.old$|\.\d+\.(tmp|unread)$/, ""));
  return readdirSync(home)
    .map((name) => join(home, name))
    .filter(isOurs);
}

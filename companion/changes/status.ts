import { excerpt } from "../../shared/text";
import type { Blob } from "./blobs";
import { noDiff } from "./child";
import { LIMITS } from "./limits";
import { fieldsIn, type Repository } from "./repository";
import { MODES } from "./versions";

export interface Status {
  /** Undefined before the first commit. */
  head?: string;
  /** The files that may differ from HEAD, each with what HEAD has. */
  dirty: Map<string, Blob>;
  /** Files that are deleted, even if their path still leads somewhere, through a link or in another case. */
  deleted: Set<string>;
  /** A folder's path ends in a slash. */
  ignored: Set<string>;
}

const OPTIONS = [
  ...["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty"],
];

const HEAD = /^# branch\.oid (?<id>\w+)$/;
const CHANGED = /^1 \S+ \S+ (?<mode>\d+) \d+ (?<diskMode>\d+) (?<id>\w+) \w+ (?<path>.+)/s;
const UNMERGED = /^u \S+ \S+ \d+ (?<mode>\d+) \d+ (?<diskMode>\d+) \w+ (?<id>\w+) \w+ (?<path>.+)/s;

export async function readStatus(repository: Repository): Promise<Status> {
  const status: Status = { dirty: new Map(), deleted: new Set(), ignored: new Set() };
  for (const line of fieldsIn(await repository.status(OPTIONS))) {
    addLine(status, line);
    if (status.dirty.size > LIMITS.files) throw tooManyFiles(repository.top);
  }
  return status;
}

function addLine(status: Status, line: string) {
  status.head ??= HEAD.exec(line)?.groups?.id;
  const { mode = "", diskMode, id = "", path } = (CHANGED.exec(line) ?? UNMERGED.exec(line))?.groups ?? {};
  if (path) status.dirty.set(path, { mode, id });
  if (path && diskMode === MODES.absent) status.deleted.add(path);
  if (line.startsWith("! ")) status.ignored.add(line.slice(2));
  if (!line.startsWith("? ")) return;
  const untracked = line.slice(2).replace(/\/$/, "");
  // After `git rm --cached`, a file is listed as deleted and then as untracked.
  status.deleted.delete(untracked);
  if (!status.dirty.has(untracked)) status.dirty.set(untracked, { mode: MODES.absent, id: "" });
}

export function isIgnored({ ignored }: Pick<Status, "ignored">, path: string): boolean {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  return [path, ...folders].some((each) => ignored.has(each));
}

export const tooManyFiles = (top: string) =>
  noDiff(
    `More than ${LIMITS.files} files in ${excerpt(top)} are changed or untracked.`,
    "Commit them, or add them to .gitignore.",
  );

import { join, relative } from "node:path";
import type { Baseline, Comparison, Pair } from "./baseline";
import { readBlobs } from "./blobs";
import { readConversions } from "./conversions";
import { readCommitted, readPosition, type Position } from "./history";
import { LIMITS } from "./limits";
import type { Repository } from "./repository";
import { isIgnored, readStatus, tooManyFiles, type Status } from "./status";
import { ABSENT, isChangedSince, MODES, readVersions, UNREAD, type Version } from "./versions";

/** One repository as a task found it. Only its uncommitted files are kept, since git has the rest. */
interface Start {
  at: number;
  /** Undefined if the start is unknown. */
  position?: Position;
  dirty: Map<string, Version>;
  /** Files that changed after the task began and before they were read. They are set against HEAD. */
  late: Set<string>;
  ignored: Set<string>;
}

/** For a checkout and its submodules. With no time, or if HEAD has moved since then, the start is unknown. */
export async function gitBaseline(root: string, repositories: Repository[], at?: number): Promise<Baseline> {
  const read = await Promise.all(repositories.map((each) => (at === undefined ? undefined : readStart(each, at))));
  const starts = read.every(Boolean) ? read : [];
  return {
    basis: starts.length ? "task" : "uncommitted",
    root,
    kept: () => starts.flatMap((start) => [...(start?.dirty.values() ?? [])]),
    async compare() {
      const all: Comparison = { pairs: [], hasSwitched: false, unseen: new Set() };
      for (const [i, repository] of repositories.entries()) {
        const { pairs, hasSwitched, unseen } = await compare(repository, starts[i] ?? UNKNOWN);
        const fromRoot = (path: string) => join(relative(root, repository.top), path);
        for (const pair of pairs) all.pairs.push({ ...pair, path: fromRoot(pair.path) });
        // A submodule comes after the checkout that holds it.
        all.unseen.delete(fromRoot("./"));
        for (const path of unseen) all.unseen.add(fromRoot(path));
        all.hasSwitched ||= hasSwitched;
      }
      return all;
    },
  };
}

const UNKNOWN: Start = { at: 0, dirty: new Map(), late: new Set(), ignored: new Set() };

async function readStart(repository: Repository, at: number): Promise<Start | undefined> {
  const status = await readStatus(repository);
  const position = await readPosition(repository, status.head);
  const dirty = await readDisk(repository, status, [...status.dirty.keys()]);
  if (await hasMovedSince(repository, position, at)) return undefined;
  const late = new Set([...dirty].flatMap(([path, version]) => (isChangedSince(version, at) ? path : [])));
  for (const path of late) dirty.delete(path);
  return { at, position, dirty, late, ignored: status.ignored };
}

/** The reflog's entries have whole seconds, and its file has the exact time. */
async function hasMovedSince({ top, git }: Repository, { moves: [last] }: Position, at: number): Promise<boolean> {
  if (!last || last.at < Math.floor(at / 1000)) return false;
  const reflog = (await git(["rev-parse", "--git-path", "logs/HEAD"])).toString().slice(0, -1);
  return isChangedSince((await readVersions(top, [reflog])).get(reflog) ?? UNREAD, at);
}

/** Files on the disk as git sees them: a folder is either a repository or nothing. */
async function readDisk({ top }: Repository, status: Status, paths: string[], known?: Start["dirty"]) {
  const versions = await readVersions(top, paths, known);
  for (const [path, { mode, bytes, changedAt }] of versions) {
    const isFolder = mode === MODES.folder;
    if (isFolder && bytes?.toString().split("/").includes(".git"))
      versions.set(path, { mode: MODES.repository, stamp: "repository", omitted: "repository" });
    else if (isFolder || (status.deleted.has(path) && !isIgnored(status, path)))
      versions.set(path, { ...ABSENT, changedAt });
  }
  return versions;
}

async function compare(repository: Repository, start: Start): Promise<Comparison> {
  const status = await readStatus(repository);
  const history = start.position && (await readCommitted(repository, start.position, status.head));
  const hasSwitched = history?.hasSwitched ?? false;
  const paths = [...new Set([...status.dirty.keys(), ...(history?.files.keys() ?? []), ...start.dirty.keys()])];
  if (paths.length > LIMITS.files) throw tooManyFiles(repository.top);

  const sources = paths.map((path) => {
    const committed = history?.files.get(path);
    const inHead = status.dirty.get(path);
    const spansSwitch = start.dirty.has(path) || (committed && inHead && committed.after.id !== inHead.id);
    return {
      path,
      oldBlob: start.dirty.has(path) ? undefined : (committed?.before ?? inHead),
      // After a switch, the disk may have another branch's version of what the task committed.
      newBlob: hasSwitched && !inHead ? committed?.after : undefined,
      isUncertain: start.late.has(path) || committed?.isMixed || (hasSwitched && spansSwitch),
    };
  });
  const blobs = sources.flatMap(({ oldBlob, newBlob }) => [oldBlob ?? [], newBlob ?? []].flat());
  const [disk, versionOf, convert] = await Promise.all([
    readDisk(repository, status, paths, start.dirty),
    readBlobs(repository, blobs),
    readConversions(repository, paths),
  ]);

  const pairs = sources.flatMap(({ path, oldBlob, newBlob, isUncertain }): Pair | [] => {
    const before = oldBlob ? versionOf(oldBlob) : (start.dirty.get(path) ?? UNREAD);
    const onDisk = disk.get(path) ?? UNREAD;
    if (!oldBlob && before.stamp === onDisk.stamp) return [];
    // A file that git ignored at the start may have been there all along.
    const wasHidden = before === ABSENT && isIgnored(start, path);
    if (wasHidden && !isChangedSince(onDisk, start.at)) return [];
    return convert({
      path,
      before,
      after: newBlob ? versionOf(newBlob) : onDisk,
      isUncertain: isUncertain || wasHidden,
    });
  });
  const nested = [...disk].flatMap(([path, { mode }]) => (mode === MODES.repository ? `${path}/` : []));
  return { pairs, hasSwitched, unseen: new Set([...status.ignored, ...nested]) };
}

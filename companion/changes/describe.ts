import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Pair } from "./baseline";
import { LIMITS } from "./limits";
import { patchOf, renamePatch } from "./patch";
import type { ChangedFile, Omission } from "./result";
import { MODES, type Version } from "./versions";

/** The pairs that differ, in the order of their paths, each with its patch or the reason why it has none. */
export async function describe(pairs: Pair[]): Promise<ChangedFile[]> {
  const changed = pairs.filter(isChanged).sort((a, b) => (a.path < b.path ? -1 : 1));
  const renames = findRenames(changed);
  const renamedAway = new Set(renames.values());
  const deadline = performance.now() + LIMITS.patchMs;
  let room = LIMITS.patchBytes;

  async function contentsOf(pair: Pair): Promise<Partial<ChangedFile>> {
    const from = renames.get(pair)?.path;
    if (from) return { status: "renamed", from, patch: renamePatch(from, pair.path) };
    const omitted = omissionOf(pair);
    if (omitted) return { omitted };
    await letOthersRun();
    // Half of what is left, so that one hard file leaves time for the rest.
    const timeLeft = (deadline - performance.now()) / 2;
    const found = timeLeft > 0 && (await patchOf(pair, timeLeft));
    if (!found) return { omitted: "too-large" };
    const size = Buffer.byteLength(found.patch);
    if (size > room) return { ...found, patch: undefined, omitted: "too-large" };
    room -= size;
    return found;
  }

  const files: ChangedFile[] = [];
  for (const pair of changed.filter((each) => !renamedAway.has(each))) {
    const file: ChangedFile = { path: pair.path, status: statusOf(pair), added: 0, removed: 0 };
    if (pair.isUncertain || renames.get(pair)?.isUncertain) file.isUncertain = true;
    files.push({ ...file, ...(await contentsOf(pair)) });
  }
  return files;
}

function isChanged({ before, after }: Pair): boolean {
  if (before.mode !== after.mode) return true;
  return before.bytes && after.bytes ? !before.bytes.equals(after.bytes) : before.stamp !== after.stamp;
}

function statusOf({ before, after }: Pair): ChangedFile["status"] {
  if (before.mode === MODES.absent) return "added";
  return after.mode === MODES.absent ? "deleted" : "modified";
}

const isBinary = ({ bytes }: Version) => bytes && (bytes.includes(0) || !isUtf8(bytes));

const isTooLong = ({ bytes }: Version) =>
  bytes && bytes.toString().split("\n", LIMITS.fileLines + 2).length > LIMITS.fileLines + 1;

function omissionOf({ before, after, omitted }: Pair): Omission | undefined {
  if (omitted) return omitted;
  if ([before, after].some(isBinary)) return "binary";
  if ([before, after].some(isTooLong)) return "too-large";
  return before.omitted ?? after.omitted;
}

/** For each added file that has just what a deleted one had, that deleted one. */
function findRenames(pairs: Pair[]): Map<Pair, Pair> {
  const identity = ({ mode, bytes }: Version) => bytes?.length && mode + createHash("sha1").update(bytes).digest("hex");
  const deleted = new Map(
    pairs.filter((pair) => statusOf(pair) === "deleted").map((pair) => [identity(pair.before), pair]),
  );
  const renames = new Map<Pair, Pair>();
  for (const pair of pairs.filter((each) => statusOf(each) === "added")) {
    const key = identity(pair.after);
    const source = key && deleted.get(key);
    if (source) renames.set(pair, source);
    deleted.delete(key);
  }
  return renames;
}

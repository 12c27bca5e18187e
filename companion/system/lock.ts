import { readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { codeOf, orUndefined } from "../../shared/errors";
import type { ProcessId } from "../sessions/evidence";
import { makePrivateFolder, unwritable } from "./files";
import { identify, probe } from "./processes";

// A claim is a numbered symbolic link that names its process, and the highest number holds the lock.
// Taking over from a dead holder means creating the next number, which only one contender can do.
// Deleting a stale lock file instead would let a slow contender delete the winner's.

export interface Lock {
  /** False once the claim has been deleted, after which no command can find its holder. */
  isHeld(): boolean;
  release(): void;
}

/** Takes the lock until it is released or this process ends, or returns the process that has it. */
export async function acquireLock(folder: string): Promise<Lock | ProcessId> {
  makePrivateFolder(folder);
  const { pid, start = "" } = await identify(process.pid);
  for (;;) {
    const [highest = 0] = claims(folder);
    const holder = await liveClaimant(folder, highest);
    if (holder) return holder;
    try {
      symlinkSync(`${pid} ${start}`, join(folder, `${highest + 1}`));
    } catch (error) {
      if (codeOf(error) === "EEXIST") continue;
      throw unwritable(folder, error);
    }
    const [winner, ...older] = claims(folder);
    if (winner !== highest + 1) continue;
    for (const claim of older) rmSync(join(folder, `${claim}`), { force: true });
    // If the claim cannot be read for any reason but its absence, assume that the lock is still held.
    const isHeld = () => orUndefined(() => claimantOf(folder, winner).pid === pid) ?? true;
    return {
      isHeld,
      release() {
        if (isHeld()) orUndefined(() => symlinkSync("nobody", join(folder, `${winner + 1}`)));
      },
    };
  }
}

export const lockHolder = (folder: string): Promise<ProcessId | undefined> =>
  liveClaimant(folder, claims(folder)[0] ?? 0);

function claims(folder: string): number[] {
  const names = unlessMissing(() => readdirSync(folder)) ?? [];
  return names
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => b - a);
}

function claimantOf(folder: string, claim: number): ProcessId {
  const [pid, start] = unlessMissing(() => readlinkSync(join(folder, `${claim}`)))?.split(" ") ?? [];
  return { pid: Number(pid), start: start || undefined };
}

async function liveClaimant(folder: string, claim: number): Promise<ProcessId | undefined> {
  const claimant = claimantOf(folder, claim);
  return claimant.pid > 0 && (await probe(claimant)) !== "gone" ? claimant : undefined;
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

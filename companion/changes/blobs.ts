import { LIMITS } from "./limits";
import type { Repository } from "./repository";
import { ABSENT, MODES, UNREAD, type Version } from "./versions";

/** A file as a commit has it. */
export interface Blob {
  mode: string;
  id: string;
}

const hasContents = ({ mode }: Blob) => mode !== MODES.absent && mode !== MODES.repository;

/** Reads the blobs that fit the limits, and returns a way to look each one up. */
export async function readBlobs({ git }: Repository, blobs: Blob[]): Promise<(blob: Blob) => Version> {
  const catFile = async (option: string, ids: string[]) =>
    ids.length ? git(["cat-file", option], `${ids.join("\n")}\n`) : Buffer.alloc(0);
  // Git may fail outright on a blob that a partial clone lacks.
  const listing = await catFile("--batch-check", [...new Set(blobs.filter(hasContents).map(({ id }) => id))]).catch(
    () => "",
  );
  const found = new Map<string, Pick<Version, "bytes" | "omitted">>();
  const wanted = new Map<string, number>();
  let room = LIMITS.readingBytes;
  for (const [, id = "", digits] of listing.toString().matchAll(/^(\w+) blob (\d+)$/gm)) {
    const size = Number(digits);
    found.set(id, { omitted: "too-large" });
    if (size > Math.min(LIMITS.fileBytes, room)) continue;
    wanted.set(id, size);
    room -= size;
  }

  const output = await catFile("--batch", [...wanted.keys()]);
  let end = -1;
  for (const [id, size] of wanted) {
    const start = output.indexOf("\n", end + 1) + 1;
    end = start + size;
    found.set(id, { bytes: output.subarray(start, end) });
  }

  return ({ mode, id }) => {
    if (mode === MODES.absent) return ABSENT;
    if (mode === MODES.repository) return { mode, stamp: id, omitted: "repository" };
    return { ...(found.get(id) ?? UNREAD), mode, stamp: id };
  };
}

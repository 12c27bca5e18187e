import { formatPatch, OMIT_HEADERS, structuredPatch, type StructuredPatch } from "diff";
import type { Pair } from "./baseline";
import { ABSENT, MODES } from "./versions";

/** The longest that the search for a file's changed lines may keep the companion from other work. */
const AT_ONCE_MS = 20;

export interface Patch {
  patch: string;
  added: number;
  removed: number;
}

/** A text file's change in git's format. Undefined if it cannot be worked out in the time. */
export async function patchOf({ path, before, after }: Pair, withinMs: number): Promise<Patch | undefined> {
  const isNew = before.mode === MODES.absent;
  const isDeleted = after.mode === MODES.absent;
  // Git writes a change between a file and a link as a deletion and an addition.
  if (!isNew && !isDeleted && (before.mode === MODES.link) !== (after.mode === MODES.link)) {
    const old = await patchOf({ path, before, after: ABSENT }, withinMs);
    const fresh = await patchOf({ path, before: ABSENT, after }, withinMs);
    return old && fresh && { patch: old.patch + fresh.patch, added: fresh.added, removed: old.removed };
  }

  const changes = await compareLines(String(before.bytes), String(after.bytes), withinMs);
  if (!changes) return undefined;
  const header = [diffLine(path, path)];
  if (isNew) header.push(`new file mode ${after.mode}`);
  else if (isDeleted) header.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) header.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  const lines = changes.hunks.flatMap((hunk) => hunk.lines);
  if (!lines.length) return { patch: asLines(header), added: 0, removed: 0 };

  header.push(`--- ${isNew ? "/dev/null" : label(`a/${path}`)}`, `+++ ${isDeleted ? "/dev/null" : label(`b/${path}`)}`);
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return { patch: asLines(header) + formatPatch(changes, OMIT_HEADERS), added: count("+"), removed: count("-") };
}

export const renamePatch = (from: string, to: string): string =>
  asLines([diffLine(from, to), "similarity index 100%", `rename from ${quoted(from)}`, `rename to ${quoted(to)}`]);

/** With a callback the library lets other work run between its steps, which costs a millisecond for each changed line. */
async function compareLines(before: string, after: string, timeout: number): Promise<StructuredPatch | undefined> {
  // A file that is added or deleted needs no search.
  if (!before || !after) return structuredPatch("", "", before, after);
  return (
    structuredPatch("", "", before, after, "", "", { context: 3, timeout: AT_ONCE_MS }) ??
    new Promise((callback) => structuredPatch("", "", before, after, "", "", { context: 3, timeout, callback }))
  );
}

const asLines = (lines: string[]) => `${lines.join("\n")}\n`;
const diffLine = (from: string, to: string) => `diff --git ${quoted(`a/${from}`)} ${quoted(`b/${to}`)}`;

/** A tab marks the end of a name that has spaces. */
const label = (name: string) => quoted(name) + (name.includes(" ") ? "\t" : "");

function quoted(name: string): string {
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
  const escaped = name.replace(/["\\\p{Cc}]/gu, (character) => [...Buffer.from(character)].map(octal).join(""));
  return escaped === name ? name : `"${escaped}"`;
}

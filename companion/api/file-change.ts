import { readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { structuredPatch } from "diff";
import type { RequestPart } from "../../shared/methods";
import type { FileChange } from "../sessions/evidence";
import { isResponsive } from "../system/folders";

const MAX_BYTES = 500_000;
const DIFF_MS = 200;

/** A request's parts, with its change set against the file. The request lacks the file's text, so that is read now. */
export async function withFileChange(
  parts: RequestPart[],
  { file, content, replaces }: FileChange,
): Promise<RequestPart[]> {
  const afterPath = (part: RequestPart) => parts.toSpliced(parts.findIndex(({ role }) => role === "path") + 1, 0, part);
  const overwriting = (text: string) => (replaces ? parts : afterPath({ label: "Replaces", format: "text", text }));
  if (!(await isResponsive(dirname(file)))) return overwriting("Unknown: the file's folder does not respond.");
  const found = await stat(file).catch(() => undefined);
  if (!found) return parts;
  const old =
    found.isFile() && found.size <= MAX_BYTES ? await readFile(file, "utf8").catch(() => undefined) : undefined;
  const changed = replaces ? old && edited(old, content, replaces) : content;
  const text = old === undefined || changed === undefined ? undefined : diffOf(old, changed);
  if (text === undefined) return overwriting(`An existing file of ${found.size} bytes`);
  if (replaces) return parts.map((part) => (part.role === "change" && text ? { ...part, text } : part));
  return afterPath({ label: "Change to the existing file", format: "diff", text: text || "None" });
}

/** Undefined unless the passage is in the file just as the edit expects. */
function edited(old: string, content: string, { passage, everywhere }: NonNullable<FileChange["replaces"]>) {
  const pieces = passage ? old.split(passage) : [];
  const fits = everywhere ? pieces.length > 1 && pieces.length * content.length <= MAX_BYTES : pieces.length === 2;
  return fits ? pieces.join(content) : undefined;
}

const diffOf = (old: string, changed: string) =>
  structuredPatch("", "", old, changed, "", "", { timeout: DIFF_MS, context: 3 })
    ?.hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines])
    .join("\n");

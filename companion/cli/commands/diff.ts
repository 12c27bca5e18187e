import { printable } from "../../../shared/text";
import type { Diff } from "../../../shared/work";
import { caveatsOf, caveatsOfFile } from "../../../shared/work-wording";
import { callCompanion } from "../client";
import { colours, printJson } from "../output";

const PAINT = new Map([
  ["+", colours.green],
  ["-", colours.red],
  ["@", colours.cyan],
  ["d", colours.bold],
]);

/** Standard output has the patch alone, so that `git apply` takes it. All else goes to standard error. */
export async function diff(name: string, { json }: { json?: boolean }): Promise<void> {
  const changes = await callCompanion("diff", { session: name });
  if (json) return printJson(changes);
  const patch = changes.files.map(({ patch = "" }) => patch).join("");
  process.stdout.write(process.stdout.isTTY ? forTerminal(patch) : patch);
  for (const note of notesOn(changes)) console.error(printable(note));
}

const forTerminal = (patch: string) =>
  printable(patch.replaceAll("\r\n", "\n")).replace(/^.+/gm, (line) => PAINT.get(line.charAt(0))?.(line) ?? line);

function notesOn(changes: Diff): string[] {
  const ofFiles = changes.files.flatMap((file) => caveatsOfFile(file).map((caveat) => `${file.path}: ${caveat}`));
  const isEmpty = !changes.files.length && !changes.elsewhere.length;
  return [...caveatsOf(changes), ...ofFiles, ...(isEmpty ? ["No file has changed."] : [])];
}

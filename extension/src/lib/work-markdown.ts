import type { Row } from "../../../shared/protocol";
import { excerpt, printable, startOf, withoutControls } from "../../../shared/text";
import type { ChangedFile, Diff, Message, Step, Todo } from "../../../shared/work";
import {
  caveatsOf,
  caveatsOfFile,
  describeLines,
  describeMessage,
  describeProgress,
} from "../../../shared/work-wording";
import { aside, blocks, fenced, literal, literalLines, MAX_SHOWN_LENGTH, quoted } from "./markdown";
import { firstOf } from "./shorten";

const MAX_STEPS = 6;
const MAX_FILES = 15;
const MESSAGE_LENGTH = 2000;

const TODO_MARKS = new Map([
  ["completed", "✓"],
  ["in_progress", "▸"],
]);

/** Each line is plain text. With no lines there is no heading either. */
const section = (heading: string, lines: string[]) =>
  lines.length ? `**${heading}**\n\n${lines.map((line) => literal(withoutControls(line).trim())).join("  \n")}` : "";

export const todosMarkdown = (todos: Todo[] = [], progress?: Row["progress"]): string =>
  section(
    progress ? `To do, ${describeProgress(progress)} done` : "To do",
    todos.map(({ text, status }) => `${TODO_MARKS.get(status) ?? "○"} ${text}`),
  );

function markOf({ ok }: Step) {
  if (ok === undefined) return "▸";
  return ok ? "✓" : "✗";
}

export const stepsMarkdown = (heading: string, steps: Step[]): string =>
  section(
    heading,
    steps.slice(-MAX_STEPS).map((step) => `${markOf(step)} ${step.summary}`),
  );

export const outboxMarkdown = (outbox: Message[] = []): string =>
  blocks(
    outbox.flatMap((message) => [
      `**${literalLines(describeMessage(message))}**`,
      message.text && quoted("Your message", firstOf(message.text, MESSAGE_LENGTH)),
    ]),
  );

export const titleOfDiff = ({ basis }: Diff): string => (basis === "uncommitted" ? "Uncommitted Changes" : "Changes");

export const hasChanges = ({ files, elsewhere }: Diff): boolean => files.length + elsewhere.length > 0;

/** Such as `+12 −4` or `added, +3 −0`. A file that is not shown has no lines to count. */
export const describeFile = (file: ChangedFile): string =>
  [file.status !== "modified" && file.status, file.omitted ? "not shown" : describeLines(file)]
    .filter(Boolean)
    .join(", ");

export function filesMarkdown(diff?: Diff): string {
  if (!diff || !hasChanges(diff)) return "";
  const lines = diff.files.slice(0, MAX_FILES).map((file) => {
    const doubts = [file.isShared && "maybe another session's", file.isUncertain && "maybe not all this task's"];
    return `• ${file.path} (${[describeFile(file), ...doubts].filter(Boolean).join(", ")})`;
  });
  const more = diff.files.length - lines.length;
  if (more) lines.push(`and ${more} more`);
  const heading = diff.basis === "uncommitted" ? "Uncommitted files" : "Files changed";
  return blocks([section(heading, lines), ...caveatsOf(diff).map((caveat) => aside(excerpt(caveat, 600)))]);
}

/** One file's change, under all that its reader must know. */
export function patchMarkdown(diff: Diff, file: ChangedFile): string {
  const { path, patch = "" } = file;
  // Git's header repeats the path, but without a hunk it is all that there is to see.
  const hunks = patch.slice(patch.indexOf("\n@@") + 1);
  const shown = startOf(hunks, MAX_SHOWN_LENGTH);
  const more = hunks.length - shown.length;
  return blocks([
    `### ${literal(printable(withoutControls(path)))}`,
    ...[...caveatsOfFile(file), ...caveatsOf(diff)].map(aside),
    more > 0 && aside(`The last ${more} characters are not shown here. Copy Diff has them.`),
    shown && fenced(printable(shown.replaceAll("\r\n", "\n").replace(/\n$/, "")), "diff"),
  ]);
}

import { printable } from "../../../shared/text";

/** A Raycast command has a heap of about 100 MB, and a request or a reply can hold a whole file. */
export const MAX_SHOWN_LENGTH = 200_000;

/** Characters that are Markdown syntax anywhere, those that are at the start of a line, and a URL's colon. */
const MARK = /[`*_~[<&$|\\]|[#>+=.):-](?<=^[ \t]*\d*.)|:(?=\/\/)/gm;

/** Escapes Markdown with entities rather than backslashes: Raycast reads `\(` and `\[` as the start of a formula. */
export const literal = (text: string): string => text.replace(MARK, (mark) => `&#${mark.charCodeAt(0)};`);

/** A code block. Its fence is longer than any run of backticks inside, so the text cannot close it. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Plain text that keeps its line breaks. Indentation goes, since it would start a code block. */
export const literalLines = (text: string): string =>
  text
    .split("\n")
    .flatMap((line) => literal(printable(line.trim())) || [])
    .join("  \n");

export const quoted = (label: string, text: string): string =>
  `**${label}:** ${literalLines(text)}`.replace(/^/gm, "> ");

/** A remark of Beckon's own, which may hold other people's text. */
export const aside = (text: string): string => `*${literalLines(text)}*`;

/** Joins the blocks that are there. */
export const blocks = (parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

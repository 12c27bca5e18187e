import markdownIt, { type Token } from "markdown-it";
import { createColors } from "picocolors";

const colours = createColors(true);
const BOLD_ON = "\x1b[1m";
const BOLD_OFF = "\x1b[22m";

const lexer = markdownIt("zero").enable(["fence", "heading", "backticks", "emphasis"]);

/** Shows a reply's commonest Markdown as a terminal's styles. */
export function styleMarkdown(markdown: string): string {
  // The lexer drops the space around a paragraph, so the lines keep their own layout.
  const lines = markdown.split("\n").map(styleLine);
  const tokens = lexer.parse(markdown, {});
  for (const [index, { type, map, content }] of [...tokens.entries()].reverse()) {
    const [start, end] = map ?? [0, 0];
    if (type === "fence") lines.splice(start, end - start, colours.yellow(content.trimEnd().replace(/^/gm, "  ")));
    if (type === "heading_open") lines[start] = colours.bold(styleLine(tokens[index + 1]?.content ?? ""));
  }
  return lines.join("\n");
}

const styleLine = (line: string): string => lexer.parseInline(line, {})[0]?.children?.map(styleToken).join("") ?? line;

function styleToken({ type, markup, content }: Token): string {
  if (type === "code_inline") return colours.yellow(content);
  // Other emphasis stays as written, since it is often a name such as __init__.py.
  if (markup === "**") return type === "strong_open" ? BOLD_ON : BOLD_OFF;
  return markup || content;
}

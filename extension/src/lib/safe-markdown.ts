import markdownIt, { type Token } from "markdown-it";
import { fenced, literal } from "./markdown";

/** A Raycast command has a heap of about 100 MB, and the lexer can make several tokens of each character or cell. */
const MAX_LEXED_LENGTH = 50_000;
const MAX_TABLE_CELLS = 50_000;
/** The lexer drops whatever is nested deeper than this. */
const MAX_NESTING = 20;

// With these rules off, what could fetch, hide or respell text is lexed as the plain text that it is written in.
const lexer = markdownIt("commonmark", { html: false, maxNesting: MAX_NESTING })
  .enable("table")
  .disable(["link", "image", "autolink", "reference", "entity", "escape"]);

/**
 * An agent's Markdown, written afresh from its tokens, so that nothing is Markdown but what Beckon itself has written.
 * Headings, lists, quotes, tables, bold and code stay. What cannot be shown that way is shown whole, as code.
 */
export function safeMarkdown(source: string): string {
  const lines = source.split("\n");
  const tokens = isAffordable(source, lines) ? lexer.parse(source, {}) : undefined;
  if (!tokens || tokens.some(({ level }) => level >= MAX_NESTING - 1)) return fenced(source);
  return writeBlocks(toTree(tokens), lines);
}

/** The lexer pads each row of a table to the width of its header. */
function isAffordable(source: string, lines: string[]): boolean {
  if (source.length > MAX_LEXED_LENGTH) return false;
  const widest = lines.reduce((most, line) => Math.max(most, line.split("|").length), 0);
  return widest * lines.length <= MAX_TABLE_CELLS;
}

interface Node {
  token: Token;
  children: Node[];
}

function toTree(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  for (const token of tokens) {
    const children: Node[] = [];
    if (token.nesting < 0) open.pop();
    else open.at(-1)?.push({ token, children });
    if (token.nesting > 0) open.push(children);
  }
  return root;
}

const writeBlocks = (nodes: Node[], lines: string[], gap = "\n\n"): string =>
  nodes.map((node) => writeBlock(node, lines)).join(gap);

function writeBlock(node: Node, lines: string[]): string {
  const { token, children } = node;
  switch (token.type) {
    case "inline":
      return writeInline(token.children ?? []);
    case "heading_open":
      return `${"#".repeat(Number(token.tag[1]))} ${writeBlocks(children, lines).replaceAll("\n", " ").replace(/#$/, "&#35;")}`;
    case "blockquote_open":
      return writeBlocks(children, lines).replace(/^/gm, "> ");
    case "bullet_list_open":
    case "ordered_list_open":
      return writeBlocks(children, lines, "\n");
    case "list_item_open": {
      const marker = `${token.info}${token.markup} `;
      return marker + writeBlocks(children, lines).replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
    }
    case "fence":
    case "code_block": {
      const code = token.content.replace(/\n$/, "");
      // Raycast hides a fence's label, so a label that is more than a language's name is moved into the code.
      return /^[\w+#-]{0,20}$/.test(token.info) ? fenced(code, token.info) : fenced(`${token.info}\n${code}`);
    }
    case "table_open":
      return writeTable(node, lines);
    case "hr":
      return "___";
    default:
      return writeBlocks(children, lines);
  }
}

const ALIGNMENTS: Record<string, string> = {
  "text-align:left": ":--",
  "text-align:center": ":-:",
  "text-align:right": "--:",
};

function writeTable({ token, children }: Node, lines: string[]): string {
  const [header = [], ...rows] = children.flatMap((section) => section.children).map((row) => row.children);
  const source = lines.slice(...(token.map ?? []));
  // A table drops the cells that a row has too many, as when a command in it holds a pipe.
  const widthOf = (line: string) =>
    line
      .replace(/^[\s>]*\|?/, "")
      .trimEnd()
      .replace(/\|$/, "")
      .split(/(?<!\\)\|/).length;
  if (source.some((line) => widthOf(line) > header.length)) return fenced(source.join("\n"));

  const rule = header.map((cell) => ALIGNMENTS[String(cell.token.attrGet("style"))] ?? "---");
  const [head = [], ...body] = [header, ...rows].map((cells) => cells.map((cell) => writeBlock(cell, lines)));
  return [head, rule, ...body].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function writeInline(tokens: Token[]): string {
  const closers: string[] = [];
  const pieces = tokens.map((token, i) => {
    if (token.type === "code_inline") return writeCode(token);
    if (token.type.endsWith("break")) return "  \n";
    if (token.nesting < 0) return closers.pop();
    if (!token.nesting) return literal(token.content);
    // Only bold is kept, and not in a path: `*cache*`, `a/**/b/**` and `__init__.py` are globs and names.
    const before = textBeside(tokens, i, -1) ?? "";
    const after = textBeside(tokens, i, 1) ?? "";
    const isEmphasis = token.markup === "**" && /^[\s("]?$/.test(before.slice(-1)) && !/^[/.]/.test(after);
    closers.push(isEmphasis ? token.markup : literal(token.markup));
    return closers.at(-1);
  });
  return pieces.join("");
}

/** The lexer leaves an empty token beside a double mark. */
const textBeside = (tokens: Token[], at: number, step: 1 | -1) =>
  tokens[at + step]?.content || tokens[at + 2 * step]?.content;

/** Risky inline code becomes plain text: Raycast may find formulas in it, and a pipe would end a table's cell. */
const writeCode = ({ content, markup }: Token): string =>
  /[`\\|]|\$\$/.test(content) ? literal(markup + content + markup) : `\`${content}\``;

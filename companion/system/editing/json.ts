import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { lineEndOf } from "./edit";

// jsonc-parser's own `modify` reformats the neighbouring lines. `append` and `remove` touch only the one entry.

/** A file that is missing or blank is edited as an object with nothing in it. */
export const orEmptyObject = (text: string): string => (text.trim() ? text : "{}\n");

/** What the file's owner allows in it. */
type Syntax = { comments: boolean; trailingCommas?: boolean };

export function parseObject(text: string, { comments, trailingCommas }: Syntax): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: !comments, allowTrailingComma: trailingCommas });
  if (errors[0]) throw new Error(`it is not valid JSON (${describeFault(text, errors[0])})`);
  if (root?.type !== "object") throw new Error("it does not hold a JSON object");
  return root;
}

export const describeFault = (text: string, { error, offset }: ParseError): string =>
  `${printParseErrorCode(error)} on line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;

/** The value of a property. Of two with one name, the last counts. */
export const member = (object: Node | undefined, key: string): Node | undefined =>
  object?.type === "object"
    ? object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
    : undefined;

const endOf = ({ offset, length }: Node) => offset + length;

/** Adds a last element to an array, or with a key, a last property to an object, laid out like its neighbours. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children?.at(-1);
  const trailing = last && hasComma(text, last) ? "," : "";
  const leading = trailing ? "" : ",";
  const inner = text.slice(container.offset, endOf(container) - 1);
  const at = container.offset + inner.trimEnd().length;
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  if (last && !inner.includes("\n"))
    return `${text.slice(0, at)}${leading} ${name}${JSON.stringify(value)}${trailing}${text.slice(at)}`;

  const eol = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", container.offset) + 1))?.[0] ?? "";
  const entry = `\n${name}${JSON.stringify(value, null, step)}`.replaceAll("\n", eol + outer + step);
  const closing = text.slice(at, endOf(container)).includes("\n") ? "" : eol + outer;
  const before = last ? text.slice(0, endOf(last)) + leading + text.slice(endOf(last), at) : text.slice(0, at);
  return before + entry + trailing + closing + text.slice(at);
}

/** Takes out an element or a property, with its comma and the space before it. */
export function remove(text: string, entry: Node): string {
  const siblings = entry.parent?.children ?? [];
  const start = text.slice(0, entry.offset).trimEnd().length;
  const before = text.slice(0, start);
  const after = text.slice(endOf(entry));
  // What follows must not end up inside a line comment.
  const gap = /\/\/[^\n"]*$/.test(before) && !/^,?[ \t]*\r?\n/.test(after) ? lineEndOf(text) : "";
  if (hasComma(text, entry)) return before + gap + withoutComma(after, 0);
  const previous = siblings.at(-2);
  return (previous ? withoutComma(before, endOf(previous)) : before) + gap + after;
}

/** Where the next token begins, past any space and comments. */
function nextToken(text: string, from: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  scanner.scan();
  return scanner.getTokenOffset();
}

const hasComma = (text: string, entry: Node) => text[nextToken(text, endOf(entry))] === ",";

function withoutComma(text: string, from: number): string {
  const comma = nextToken(text, from);
  return text.slice(0, comma) + text.slice(comma + 1);
}

/** Whether a container holds this one entry and nothing else, not even a comment. */
export function holdsOnly(text: string, container: Node, entry: Node): boolean {
  const rest = text.slice(container.offset + 1, entry.offset) + text.slice(endOf(entry), endOf(container) - 1);
  return !rest.trim();
}

import { StringDecoder } from "node:string_decoder";
import { parseTree, type Node } from "jsonc-parser";
import { BeckonError } from "../../shared/errors";
import { parseJson } from "../../shared/text";
import { CUT_FIELD, CUT_TEXT, RECOGNISED_LENGTH } from "../agents/kit/partial";

const MAX_DEPTH = 100;
/** Each value costs time at every step from parsing to showing, and keys cost the most. */
const MAX_VALUES = 50_000;
/** V8 hashes a very long key by its length alone, so many of them take quadratic time. */
const MAX_KEY_LENGTH = 10_000;

export const tooLarge = (fault: string) => new BeckonError("too-large", `The body ${fault}.`, "Send less.");

/** Limits depth and size, which JSON.parse does not: later code recurses. Regular expressions keep the scan fast. */
export function checkShape(text: string): void {
  const marks = /["[\]{},:]/g;
  let depth = 0;
  let values = 0;
  let stringLength = 0;
  // Each JSON value has at most five marks. A text with more is invalid, and the parser will stop as early.
  for (let left = 6 * MAX_VALUES; left && marks.test(text); left--) {
    const mark = text[marks.lastIndex - 1];
    if (mark === '"') {
      stringLength = endOfString(text, marks.lastIndex) - marks.lastIndex;
      marks.lastIndex += stringLength + 1;
    } else if (mark === ":") {
      if (stringLength > MAX_KEY_LENGTH) throw tooLarge(`has a key of more than ${MAX_KEY_LENGTH} characters`);
    } else if (mark === "]" || mark === "}") depth--;
    else {
      if (mark !== "," && ++depth > MAX_DEPTH) throw tooLarge(`is nested more than ${MAX_DEPTH} deep`);
      if (++values > MAX_VALUES) throw tooLarge(`holds more than ${MAX_VALUES} values`);
    }
  }
}

/** Matches a string's contents in stretches, since an unbounded repeat would overflow the regex engine's stack. */
const STRETCH = /(?:[^"\\]+|\\.){1,4096}/sy;

function endOfString(text: string, start: number): number {
  let end = (STRETCH.lastIndex = start);
  while (STRETCH.test(text)) end = STRETCH.lastIndex;
  return end;
}

/** What the first bytes of a JSON text say, with a mark on each object and text that was cut. Undefined if nothing. */
export function parseStart(bytes: Buffer): unknown {
  // Unlike `toString`, a decoder holds back the first half of a character.
  const text = new StringDecoder().write(bytes);
  checkShape(text);

  function valueOf(node?: Node): unknown {
    if (!node) return undefined;
    const { type, offset, length, children = [] } = node;
    if (offset + length < text.length) return parseJson(text.slice(offset, offset + length));
    if (type === "array") return children.map(valueOf).filter((item) => item !== undefined);
    if (type === "object") {
      const fields = children.map(({ children: [key, field] = [] }) => [String(key?.value), valueOf(field)] as const);
      return { ...Object.fromEntries(fields.filter(([, field]) => field !== undefined)), [CUT_FIELD]: true };
    }
    const start = type === "string" ? String(node.value) : "";
    // A short text may be an id or a path, and part of one would name something else.
    return start.length > RECOGNISED_LENGTH ? start + CUT_TEXT : undefined;
  }
  return valueOf(parseTree(text));
}

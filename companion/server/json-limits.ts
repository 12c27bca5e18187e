import { visit } from "jsonc-parser";
import { orUndefined } from "../../shared/errors";
import { fieldsOf, parseJson } from "../../shared/text";

/** JSON.parse takes any depth, but what describes and hashes a payload recurses. */
const MAX_DEPTH = 100;
/** Each value costs time and memory at every step from parsing to showing. */
const MAX_VALUES = 50_000;

const TOO_MANY = `holds more than ${MAX_VALUES} values`;

/** As `describeExcess`, for a text so far beyond the limit that parsing it would hold up every session for seconds. */
export function describeGrossExcess(text: string): string | undefined {
  const withoutStrings = text.replace(/\\./gs, "").replace(/"[^"]*"/g, "");
  // Each value accounts for at most two of these marks.
  const most = 2 * MAX_VALUES + 2;
  return withoutStrings.split(/[[{,]/, most + 1).length > most ? TOO_MANY : undefined;
}

/** Such as "holds more than 50000 values". Undefined for a value that is within the limits. */
export function describeExcess(value: unknown): string | undefined {
  let level = [value].filter(isContainer);
  let count = 0;
  for (let depth = 1; level.length; depth++) {
    if (depth > MAX_DEPTH) return `is nested more than ${MAX_DEPTH} deep`;
    const children = level.flatMap((container): unknown[] => Object.values(container));
    count += children.length;
    if (count > MAX_VALUES) return TOO_MANY;
    level = children.filter(isContainer);
  }
  return undefined;
}

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;

/** The top-level fields that are whole in the start of a JSON object, and within the limits. Undefined if none is whole. */
export function readWholeFields(start: string): Record<string, unknown> | undefined {
  let lastComma = 0;
  let depth = 0;
  const enter = () => {
    depth++;
  };
  const leave = () => {
    depth--;
  };
  function onSeparator(mark: string, offset: number) {
    if (mark === "," && depth === 1) lastComma = offset;
  }
  const visitor = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onSeparator };
  // The visit recurses, so a very deep field ends it as a cut does.
  orUndefined((): unknown => visit(start, visitor));
  const whole = parseJson(`${start.slice(0, lastComma)}}`);
  if (!whole) return undefined;
  return Object.fromEntries(Object.entries(fieldsOf(whole)).filter(([, field]) => !describeExcess(field)));
}

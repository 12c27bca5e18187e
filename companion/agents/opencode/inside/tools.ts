import { fieldsOf } from "../../../../shared/text";
import type { ToolCall } from "../reports";

const PATCHED_FILE = /(?<=^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ).+/gm;
/** Enough for a path. The rest of an input, such as a file's content, stays in OpenCode. */
const KEPT_LENGTH = 1024;

export function abridgeCall(name: string | undefined, input: unknown): ToolCall {
  const texts: Record<string, string> = {};
  for (const [field, value] of Object.entries(fieldsOf(input))) {
    if (typeof value === "string") texts[field] = value.slice(0, KEPT_LENGTH);
  }
  const { patchText } = fieldsOf(input);
  const patched = typeof patchText === "string" ? patchText.match(PATCHED_FILE) : undefined;
  return { name, patched: patched ?? [], input: texts };
}

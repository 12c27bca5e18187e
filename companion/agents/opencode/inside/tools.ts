import { fieldsOf } from "../../../../shared/text";
import { filesInPatch } from "../../kit/patch";
import type { ToolCall } from "../reports";

/** Enough for a path. The rest of an input, such as a file's content, stays in OpenCode. */
const KEPT_LENGTH = 1024;

export function abridgeCall(name: string | undefined, input: unknown): ToolCall {
  const texts: Record<string, string> = {};
  for (const [field, value] of Object.entries(fieldsOf(input))) {
    if (typeof value === "string") texts[field] = value.slice(0, KEPT_LENGTH);
  }
  const { patchText, todos } = fieldsOf(input);
  const patched = typeof patchText === "string" ? filesInPatch(patchText) : [];
  return { name, patched, input: texts, todos: name === "todowrite" ? todos : undefined };
}

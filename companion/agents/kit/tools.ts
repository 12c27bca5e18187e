import { fieldsOf } from "../../../shared/text";
import type { Tool } from "../events";
import { summariseTool } from "./describe";

/** Tools of any agent tend to give the file that they touch one of these names. */
const FILE_FIELDS = ["file_path", "notebook_path", "filePath", "path"];

/** The names of an agent's own tools of each kind. */
export type ToolKinds = Record<Exclude<Tool["kind"], "other">, string[]>;

export function toolFrom(kinds: ToolKinds, name = "A tool", input: unknown): Tool {
  const kind = (["execute", "edit", "read"] as const).find((each) => kinds[each].includes(name)) ?? "other";
  const named = FILE_FIELDS.map((field) => fieldsOf(input)[field]).filter((file) => typeof file === "string");
  return { name, kind, summary: summariseTool(name, input), files: kind === "edit" || kind === "read" ? named : [] };
}

import { fieldsOf } from "../../../shared/text";
import type { Tool } from "../events";
import { summariseTool } from "./describe";
import { todosIn } from "./todos";

/** Tools of any agent tend to give the file that they touch one of these names. */
const FILE_FIELDS = ["file_path", "notebook_path", "filePath", "path"];

/** The names of an agent's own tools of each kind. */
export type ToolKinds = Record<Exclude<Tool["kind"], "other">, string[]>;

export function toolFrom(kinds: ToolKinds, name = "A tool", input: unknown): Tool {
  const kind = (["execute", "edit", "read"] as const).find((each) => kinds[each].includes(name)) ?? "other";
  const named = FILE_FIELDS.map((field) => fieldsOf(input)[field]).filter((file) => typeof file === "string");
  const { command } = fieldsOf(input);
  return {
    name,
    kind,
    summary: summariseTool(name, input),
    files: kind === "edit" || kind === "read" ? named : [],
    command: kind === "execute" && typeof command === "string" ? command : undefined,
    todos: todosIn(name, input),
  };
}

/**
 * Whether a Yes to this tool shows at once, even where it fires no hook: a command's process appears, and a read or an
 * edit is over in a moment. Any other tool may run for long, with nothing to tell that from its dialog.
 */
export const showsApproval = ({ kind, command }: Tool): boolean => !!command || kind === "edit" || kind === "read";

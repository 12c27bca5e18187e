import { join } from "node:path";
import { parseJson } from "../../../shared/text";
import type { Todo } from "../../../shared/work";
import { toTodos } from "../kit/todos";
import type { World } from "../world";
import type { EventSignal } from "./payload";

/** Each of these tools changes one item, so the whole list is read from Claude Code's files. */
export const changesTaskList = ({ event, payload }: EventSignal): boolean =>
  event === "PostToolUse" && /^Task(Create|Update)$/.test(payload.tool_name ?? "");

/** A list goes by its conversation's id, unless the user has named one. Each item is a numbered file. */
export function readTaskList({ files }: Pick<World, "files">, configFolder: string, list: string): Todo[] {
  const folder = join(configFolder, "tasks", list.replace(/[^\w-]/g, "-"));
  const items = files
    .list(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .sort((a, b) => parseInt(a) - parseInt(b))
    .flatMap((name) => parseJson(files.read(join(folder, name)) ?? "") ?? []);
  return toTodos(items) ?? [];
}

import { join } from "node:path";
import type { Node } from "jsonc-parser";
import { orUndefined } from "../../../shared/errors";
import { applyEdit, readUsersFile, undoEdit, type Edit } from "../../system/editing/edit";
import { append, holdsOnly, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";
import { tilde } from "../../system/files";
import type { AgentConfigFolder, Extra } from "../installer";

const PLUGIN = "./plugins/beckon/tui.js";

const parse = (text: string) => parseObject(orEmptyObject(text), { comments: true, trailingCommas: true });

/** Names the plugin in the list under `key`. */
function listing(file: string, key: string): Edit {
  const entryIn = (list?: Node) => list?.children?.find(({ value }) => value === PLUGIN);
  return {
    file,
    name: "terminal-plugin",
    snippet: `{ "${key}": ["${PLUGIN}"] }`,
    apply(given) {
      const text = orEmptyObject(given);
      const root = parse(text);
      const list = member(root, key);
      if (!list) return append(text, root, [PLUGIN], key);
      if (list.type !== "array") throw new Error(`its "${key}" is not a list`);
      return entryIn(list) ? text : append(text, list, PLUGIN);
    },
    undo(text) {
      const list = member(parse(text), key);
      const entry = entryIn(list);
      if (!list?.parent || !entry) return text;
      return remove(text, holdsOnly(text, list, entry) ? list.parent : entry);
    },
  };
}

const inVersion1 = ({ folder }: AgentConfigFolder) => listing(join(folder, "tui.json"), "plugin");
/** OpenCode 2 needs no entry, but copies that of tui.json here at its first start. */
const inVersion2 = ({ folder }: AgentConfigFolder) => listing(join(folder, "cli.json"), "plugins");

function isApplied({ file, undo }: Edit): boolean {
  const text = readUsersFile(file);
  return undo(text) !== text;
}

/** OpenCode 1 loads a plugin into its terminals only if tui.json names it. */
export const terminalPlugin: Extra = {
  name: "opencode-terminal",
  file: "tui.json",
  describe: (configFolder) =>
    orUndefined(() => isApplied(inVersion1(configFolder)))
      ? undefined
      : `Name Beckon's plugin in ${tilde(inVersion1(configFolder).file)}, which OpenCode 1 needs to take replies`,
  apply: (configFolder) => applyEdit(inVersion1(configFolder), configFolder.paths),
};

/** Returns a remark for the user, if there is one. */
export function removeTerminalPlugin(configFolder: AgentConfigFolder): string | undefined {
  const edits = [inVersion1(configFolder), inVersion2(configFolder)];
  const remarks = edits.map((edit) => undoEdit(edit, configFolder.paths));
  return remarks.filter(Boolean).join("\n  ") || undefined;
}

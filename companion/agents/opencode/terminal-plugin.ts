import { join } from "node:path";
import type { Node } from "jsonc-parser";
import type { Edit } from "../../system/editing/edit";
import { append, holdsOnly, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";
import type { Extra } from "../install/plan";

const PLUGIN = "./plugins/beckon/tui.js";

const parse = (text: string) => parseObject(orEmptyObject(text), { comments: true, trailingCommas: true });

/** Names the plugin in the list under `key`. */
function listing(file: string, key: string): Edit {
  const entryIn = (list?: Node) => list?.children?.find(({ value }) => value === PLUGIN);
  return {
    file,
    name: "terminal-plugin",
    mark: /beckon\/tui\.js/,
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

/** OpenCode 1 loads a plugin into its terminals only if tui.json names it. */
export const terminalPlugin: Extra = {
  name: "opencode-terminal",
  title: "Replies to OpenCode 1",
  benefit: "Lets you reply from Beckon",
  edit: ({ folder }) => listing(join(folder, "tui.json"), "plugin"),
  // OpenCode 2 needs no entry, but copies that of tui.json at its first start.
  copy: ({ folder }) => listing(join(folder, "cli.json"), "plugins"),
  describe: (file) => `Allow replies to OpenCode 1, in ${file}`,
};

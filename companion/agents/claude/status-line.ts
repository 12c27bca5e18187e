import { join } from "node:path";
import type { Node } from "jsonc-parser";
import type { Edit } from "../../system/editing/edit";
import { append, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";
import type { AgentConfigFolder } from "../install/plan";

/** Marks the place of the user's command in the wrapper. No path can hold it. */
const USERS_COMMAND = "\0";

/** What releases up to 0.2 could put in settings.json: a wrapper around the user's status line, or a whole one. */
export function statusLineEdit({ folder, command }: AgentConfigFolder): Edit {
  const wrapper = /* sh */ `beckon=$(cat; echo .); printf %s "\${beckon%.}" | { ${command("StatusLine")}; } \
>/dev/null 2>&1 & printf %s "\${beckon%.}" | (\n${USERS_COMMAND}\n)`;
  const [before = "", after = ""] = wrapper.split(USERS_COMMAND);
  const own = { type: "command", command: command("StatusText") };
  const inJson = (part: string) => JSON.stringify(part).slice(1, -1);
  const parse = (json: string) => parseObject(json, { comments: false });
  const splice = (json: string, { offset, length }: Node, change: (literal: string) => string) =>
    json.slice(0, offset + 1) + change(json.slice(offset + 1, offset + length - 1)) + json.slice(offset + length - 1);

  return {
    file: join(folder, "settings.json"),
    name: "statusline",
    mark: /claude Status(Line|Text) 2>/,
    snippet: JSON.stringify({ statusLine: own }),
    apply(original) {
      const json = orEmptyObject(original);
      const line = member(parse(json), "statusLine");
      if (!line) return append(json, parse(json), own, "statusLine");
      const current = member(line, "command");
      if (current?.type !== "string") throw new Error('its "statusLine" has no command');
      const value = String(current.value);
      return value === own.command || value.startsWith(before)
        ? json
        : splice(json, current, (literal) => inJson(before) + literal + inJson(after));
    },
    undo(json) {
      const line = member(parse(orEmptyObject(json)), "statusLine");
      const current = member(line, "command");
      const value = String(current?.value);
      if (line?.parent && value === own.command) return remove(json, line.parent);
      if (!current || !value.startsWith(before) || !value.endsWith(after)) return json;
      const isAsWritten = (literal: string) => literal.startsWith(inJson(before)) && literal.endsWith(inJson(after));
      return splice(json, current, (literal) =>
        isAsWritten(literal)
          ? literal.slice(inJson(before).length, -inJson(after).length)
          : inJson(value.slice(before.length, -after.length)),
      );
    },
  };
}

import { join } from "node:path";
import type { Node } from "jsonc-parser";
import { BeckonError, messageOf } from "../../../shared/errors";
import { tilde } from "../../system/files";
import { readUsersFile, type Edit } from "../../system/editing/edit";
import { append, holdsOnly, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";

export interface HookEntries {
  file: string;
  events: readonly string[];
  /** The other fields of each handler. */
  fields: object;
  /** Whether the agent allows comments in this file. */
  comments: boolean;
  /** The agent trusts a hook by its place in the file, so taking one out costs those after it their trust. */
  isTrustedByPosition?: boolean;
}

export interface Entry {
  event: string;
  /** The index of the entry's group in the event, and of the entry in that group. */
  position: [number, number];
  /** Whether any hook of the user's comes after the entry. */
  isFollowed: boolean;
  handler: Node;
  group: Node;
}

/** Beckon's entries in a file of the form `{ "hooks": { <event>: [{ "hooks": [<handler>] }] } }`. They go last. */
export function hooksFile(
  { file: name, events, fields, comments }: HookEntries,
  { folder, command }: { folder: string; command(event: string): string },
) {
  const file = join(folder, name);
  const groupFor = (event: string) => ({ hooks: [{ type: "command", command: command(event), ...fields }] });
  const parse = (text: string) => parseObject(orEmptyObject(text), { comments });
  const items = (node?: Node) => (node?.type === "array" ? (node.children ?? []) : []);

  function entriesIn(text: string): Entry[] {
    const hooks = member(parse(text), "hooks");
    const named = new Set(hooks?.children?.map(({ children }) => String(children?.[0]?.value)));
    return [...named].flatMap((event) =>
      items(member(hooks, event)).flatMap((group, g, groups) =>
        items(member(group, "hooks")).flatMap((handler, h, handlers): Entry[] => {
          if (member(handler, "command")?.value !== command(event)) return [];
          const isFollowed = h < handlers.length - 1 || (h === 0 && g < groups.length - 1);
          return [{ event, position: [g, h], isFollowed, handler, group }];
        }),
      ),
    );
  }

  const missingFrom = (text: string) => events.filter((name) => !entriesIn(text).some(({ event }) => event === name));

  function add(text: string, event: string): string {
    const root = parse(text);
    const hooks = member(root, "hooks");
    if (!hooks) return append(text, root, { [event]: [groupFor(event)] }, "hooks");
    if (hooks.type !== "object") throw new Error('its "hooks" is not an object');
    const groups = member(hooks, event);
    if (!groups) return append(text, hooks, [groupFor(event)], event);
    if (groups.type !== "array") throw new Error(`its "${event}" is not a list`);
    return append(text, groups, groupFor(event));
  }

  function undo(text: string): string {
    const [entry] = entriesIn(text);
    if (!entry) return text;
    const { handler, group } = entry;
    // Remove whatever the entry would leave empty too: its group, then the event, then "hooks".
    let doomed = handler.parent && holdsOnly(text, handler.parent, handler) ? group : handler;
    while (doomed !== handler && doomed.parent?.parent && holdsOnly(text, doomed.parent, doomed)) {
      doomed = doomed.parent.parent;
    }
    return undo(remove(text, doomed));
  }

  const edit: Edit = {
    file,
    name: "hooks",
    mark: /beckon|\|\| cat >\/dev\/null/i,
    apply: (text) => missingFrom(text).reduce(add, orEmptyObject(text)),
    undo,
    snippet: `{ "hooks": {\n${events.map((event) => `  "${event}": ${JSON.stringify([groupFor(event)])}`).join(",\n")}\n} }`,
  };

  function entries(): Entry[] {
    try {
      return entriesIn(readUsersFile(file));
    } catch (cause) {
      const message = `Beckon's hooks cannot be looked for in ${tilde(file)}: ${messageOf(cause)}.`;
      throw new BeckonError("unreadable", message, { advice: "Mend the file.", action: { name: "set-up" } }, { cause });
    }
  }

  function status(): "current" | "outdated" | "missing" {
    const present = entries().map(({ event }) => event);
    if (!present.length) return "missing";
    return events.every((event) => present.includes(event)) ? "current" : "outdated";
  }

  return { edit, entries, status };
}

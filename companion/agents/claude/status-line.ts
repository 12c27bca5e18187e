import { join } from "node:path";
import type { Node } from "jsonc-parser";
import * as z from "zod";
import type { Limit } from "../../../shared/protocol";
import { excerpt, folderName } from "../../../shared/text";
import type { Edit } from "../../system/editing/edit";
import { append, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";
import type { AgentConfigFolder } from "../install/plan";
import { id, lenient, path, text } from "../kit/fields";

const window = lenient(z.object({ used_percentage: z.number(), resets_at: z.number() }));

/** The input to Claude Code's status line, which is the only place where it reports its usage limits. */
export const statusInput = z.object({
  session_id: id,
  cwd: path,
  model: lenient(z.object({ display_name: text })),
  context_window: lenient(z.object({ used_percentage: z.number() })),
  rate_limits: z.object({ five_hour: window, seven_day: window }).catch({}),
});
type StatusInput = z.infer<typeof statusInput>;

export const limitsOf = ({ rate_limits: { five_hour, seven_day } }: StatusInput): Omit<Limit, "agent">[] =>
  [
    { used: five_hour, windowMinutes: 300 },
    { used: seven_day, windowMinutes: 10_080 },
  ].flatMap(({ used, windowMinutes }) =>
    used ? [{ windowMinutes, usedPercent: used.used_percentage, resetsAt: used.resets_at * 1000 }] : [],
  );

/** Beckon's own status line. It uses only the basic ANSI colours, which follow the terminal's theme. */
export function drawStatus(input: StatusInput, now: number): string {
  const gauge = (label: string, percent: number) => `${label} \x1b[${colourOf(percent)}m${Math.round(percent)}%\x1b[0m`;
  const limits = limitsOf(input).filter(({ resetsAt }) => resetsAt > now);
  return [
    excerpt(input.model?.display_name ?? ""),
    folderName(input.cwd),
    input.context_window && gauge("context", input.context_window.used_percentage),
    ...limits.map(({ windowMinutes, usedPercent }) => gauge(windowMinutes === 300 ? "5h" : "week", usedPercent)),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Marks the place of the user's command in the wrapper. No path can hold it. */
const USERS_COMMAND = "\0";

/** Passes a copy of the input to Beckon, in the background, and runs the user's own command on it unchanged. */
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

/** The terminal's code for red, yellow or green. */
function colourOf(percent: number): number {
  if (percent >= 90) return 31;
  return percent >= 70 ? 33 : 32;
}

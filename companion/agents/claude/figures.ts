import * as z from "zod";
import type { Limit } from "../../../shared/protocol";
import type { AgentEvent } from "../events";
import { firstItems, lenient, name } from "../kit/fields";

const WINDOW_MINUTES = new Map<string | undefined, number>([
  ["five_hour", 300],
  ["seven_day", 10_080],
]);

const figure = lenient(z.number().nonnegative());

/** What the mod has from `$.session.usage()`. An API key has no limits. */
export const usage = z.object({
  context: lenient(z.object({ percent: figure })),
  cost: lenient(z.object({ usd: figure })),
  rateLimits: lenient(firstItems(z.object({ kind: name, percentUsed: figure, resetsAt: name }))),
});

interface Told {
  agent_id?: string;
  model?: string;
  permission_mode?: string;
  usage?: z.infer<typeof usage>;
}

export function limitsIn({ usage }: Told): Omit<Limit, "agent">[] {
  return (usage?.rateLimits ?? []).flatMap(({ kind, percentUsed: usedPercent, resetsAt: time = "" }) => {
    const windowMinutes = WINDOW_MINUTES.get(kind);
    const resetsAt = Date.parse(time);
    return windowMinutes && resetsAt && usedPercent !== undefined ? [{ windowMinutes, usedPercent, resetsAt }] : [];
  });
}

/** Many hooks tell the model or the mode, and only the mod tells the rest. A subagent has a model and a mode of its own. */
export function figuresIn({ agent_id, model, permission_mode: mode, usage }: Told): AgentEvent[] {
  if (agent_id || !(model ?? mode ?? usage)) return [];
  const measured = usage && { contextPercent: usage.context?.percent, costUsd: usage.cost?.usd || undefined };
  return [{ type: "noted", notes: { ...(model && { model }), ...(mode && { mode }), ...measured } }];
}

import * as z from "zod";
import type { Limit } from "../../../shared/protocol";
import { excerpt, parseJson } from "../../../shared/text";
import { lenient } from "../kit/fields";

/** The id of the limits that hold for the whole account. Some models have limits of their own, under other ids. */
const ACCOUNTS_OWN = "codex";
const MODEL_LENGTH = 60;

const window = lenient(z.object({ used_percent: z.number(), window_minutes: z.number(), resets_at: z.number() }));
const tokens = z.object({ total_tokens: z.number() });
const text = lenient(z.string());
const rateLimits = z.object({ limit_id: text, limit_name: text, primary: window, secondary: window });
const count = z.object({
  type: z.literal("token_count"),
  info: lenient(z.object({ last_token_usage: tokens, model_context_window: z.number().positive() })),
  rate_limits: lenient(rateLimits),
});
const line = z.object({ payload: count });

/** The latest figures in these lines of a rollout. */
export function parseUsage(lines: string[]): { limits: Omit<Limit, "agent">[]; contextPercent?: number } {
  const counts = lines
    .filter((each) => each.slice(0, 200).includes('"token_count"'))
    .slice(-10)
    .flatMap((each) => line.safeParse(parseJson(each)).data?.payload ?? []);
  const info = counts.findLast((count) => count.info)?.info;
  const reports = counts.flatMap(({ rate_limits: report }) => (report?.primary ? report : []));
  const latest = new Map(reports.map((report) => [report.limit_id ?? ACCOUNTS_OWN, report]));
  return {
    limits: [...latest.values()].flatMap(windowsIn),
    contextPercent: info && (100 * info.last_token_usage.total_tokens) / info.model_context_window,
  };
}

function windowsIn({
  limit_id: id = ACCOUNTS_OWN,
  limit_name: name = id,
  primary,
  secondary,
}: z.infer<typeof rateLimits>) {
  return [primary, secondary]
    .filter((used) => used !== undefined)
    .map((used) => ({
      model: id === ACCOUNTS_OWN ? undefined : excerpt(name, MODEL_LENGTH),
      windowMinutes: used.window_minutes,
      usedPercent: used.used_percent,
      resetsAt: used.resets_at * 1000,
    }));
}

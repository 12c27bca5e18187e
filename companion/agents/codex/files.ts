import { readdirSync } from "node:fs";
import { join } from "node:path";
import { orUndefined } from "../../../shared/errors";
import { realPath } from "../../system/files";
import { tailFile, type Tail } from "../../system/tail";
import type { ObserverContext } from "../legacy";
import { rowId } from "../kit/claims";
import { about } from "../legacy";
import type { Adapter } from "./adapter";
import { usualHome } from "./install";
import { birthOf, parseName, parseRollout } from "./rollout";
import { parseUsage } from "./usage";

const DAY_MS = 86_400_000;

/** Follows each thread's rollout, and its name in the session index. */
export function followFiles(adapter: Adapter, { clock, report, supervise, usage, signal }: ObserverContext) {
  const tails = new Map<string, { rollout: string; own: Tail[] }>();

  function open(id: string, rollout: string, isResumed: boolean): Tail[] {
    const account = accountOf(rollout);
    function readRollout(lines: string[], isBacklog: boolean) {
      const [entries, now] = [parseRollout(lines), clock.now()];
      const news = isBacklog ? adapter.stillTrue(id, entries, isResumed, now) : entries;
      for (const entry of news) report(adapter.entry(id, entry, now));
      const { limits, contextPercent: percent } = parseUsage(lines);
      usage.note(id, { agent: "codex", account }, limits);
      if (percent !== undefined)
        report(
          about(
            rowId("codex", id),
            [{ type: "noted", notes: { contextPercent: Math.round(percent) } }],
            "rollout",
            now,
          ),
        );
    }
    function readIndex(lines: string[]) {
      const name = parseName(lines, id);
      if (name) report(adapter.named(id, name, clock.now()));
    }
    const index = join(homeOf(rollout) ?? "/", "session_index.jsonl");
    return [
      tailFile(rollout, (lines, isBacklog) => void supervise("rollout", () => readRollout(lines, isBacklog))),
      tailFile(index, (lines) => void supervise("session index", () => readIndex(lines))),
    ];
  }

  function keepOnly(ids: string[]) {
    for (const [id, { own }] of tails) {
      if (ids.includes(id)) continue;
      own.forEach((tail) => tail.close());
      tails.delete(id);
    }
  }

  signal.addEventListener("abort", () => keepOnly([]));
  return {
    keepOnly,
    has: (id: string) => tails.has(id),
    rolloutOf: (id: string) => tails.get(id)?.rollout,
    /** Takes in what the files hold now, and goes on following them. */
    read(id: string, rollout?: string, isResumed = true) {
      if (rollout?.endsWith(".jsonl") && !tails.has(id) && !signal.aborted)
        tails.set(id, { rollout, own: open(id, rollout, isResumed) });
      tails.get(id)?.own.forEach((tail) => tail.read());
    },
  };
}

function accountOf(rollout: string): string | undefined {
  const home = realPath(homeOf(rollout) ?? usualHome());
  return home === realPath(usualHome()) ? undefined : home;
}

export const homeOf = (rollout?: string): string | undefined =>
  /^(.+)\/sessions\/\d{4}\/\d\d\/\d\d\/[^/]+$/.exec(rollout ?? "")?.[1];

/** A rollout is filed under the local date on which its thread was made. */
export function findRollout(home: string, id: string): string | undefined {
  const born = birthOf(id);
  if (!born) return undefined;
  return [0, -DAY_MS, DAY_MS]
    .map((shift) => join(home, "sessions", ...new Date(born + shift).toISOString().slice(0, 10).split("-")))
    .flatMap((folder) => (orUndefined(() => readdirSync(folder)) ?? []).map((file) => join(folder, file)))
    .find((file) => file.endsWith(`-${id}.jsonl`));
}

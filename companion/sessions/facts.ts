import type { Facts, ProcessId } from "./evidence";

/** Each source knows only some facts, so what it leaves out stays as it was. */
export function mergeFacts(known: Facts, news: Facts): Facts {
  const given = Object.fromEntries(Object.entries(news).filter(([, value]) => value !== undefined));
  const process = latest(known.process, news.process);
  const terminal = (known.terminal ?? news.terminal) && {
    env: { ...known.terminal?.env, ...news.terminal?.env },
    process: latest(process, latest(known.terminal?.process, news.terminal?.process)),
  };
  return { ...known, ...given, process, terminal };
}

const latest = (old?: ProcessId, fresh?: ProcessId): ProcessId | undefined =>
  !fresh || (old?.pid === fresh.pid && !fresh.start) ? old : fresh;

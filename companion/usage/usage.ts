import QuickLRU from "quick-lru";
import { limit, type Limit } from "../../shared/protocol";
import { createTopic } from "../system/topic";

/** Two reports of the same usage window can differ this much in its reset time. */
const SAME_WINDOW_MS = 5 * 60_000;
const MAX_SESSIONS = 1000;

export type StoredLimit = Limit & { alerted?: boolean };

interface Options {
  stored: StoredLimit[];
  /** 0 for never. */
  threshold(): number;
  /** Returns whether the user was told. */
  alert(limit: Limit): boolean;
}

/** Keeps each account's latest usage figures, and alerts once in each window that crosses the threshold. */
export function createUsage({ stored, threshold, alert }: Options) {
  const changes = createTopic();
  const scopeOf = ({ agent, account, model }: Limit) => JSON.stringify([agent, account, model]);
  const keyOf = (window: Limit) => `${scopeOf(window)} ${window.windowMinutes}`;
  const limits = new Map(stored.map((each) => [keyOf(each), each]));
  const current = () => [...limits.values()].filter(({ resetsAt }) => resetsAt > Date.now());

  /** What each session last reported. */
  const reported = new QuickLRU<string, string>({ maxSize: MAX_SESSIONS });

  function merge(news: Limit, isFresh: boolean): StoredLimit {
    const known = limits.get(keyOf(news));
    if (!known || known.resetsAt <= Date.now()) return { ...news };
    const shift = news.resetsAt - known.resetsAt;
    if (Math.abs(shift) > SAME_WINDOW_MS) return shift > 0 || isFresh ? { ...news } : { ...known };
    return {
      ...known,
      agentLabel: news.agentLabel,
      usedPercent: isFresh ? news.usedPercent : Math.max(known.usedPercent, news.usedPercent),
    };
  }

  /** Figures only rise within a window, so a report that is ahead of a known one is the later. */
  function isAhead(news: Limit): boolean {
    const known = limits.get(keyOf(news));
    if (!known) return false;
    const shift = news.resetsAt - known.resetsAt;
    return Math.abs(shift) > SAME_WINDOW_MS ? shift > 0 : news.usedPercent > known.usedPercent;
  }

  /** A report names every window that its account has, so one that it leaves out has been dropped. */
  function dropUnnamed(news: Limit[]) {
    const scopes = news.map(scopeOf);
    const keys = news.map(keyOf);
    for (const [key, known] of limits) if (scopes.includes(scopeOf(known)) && !keys.includes(key)) limits.delete(key);
  }

  return {
    onChange: changes.subscribe,
    stored: current,
    list: (): Limit[] => current().map((stored) => limit.parse(stored)),
    /** An idle session repeats outdated figures, so a session may lower a figure only when its own report changes. */
    note(session: string, account: Pick<Limit, "agent" | "agentLabel" | "account">, windows: Omit<Limit, "agent">[]) {
      const news = windows.map((window) => ({ ...window, ...account }));
      const last = reported.get(session);
      const latest = JSON.stringify(news);
      if (latest === last || !news.length) return;
      reported.set(session, latest);
      const before = JSON.stringify([...limits]);
      if (last !== undefined || news.some(isAhead)) dropUnnamed(news);
      for (const window of news.filter(({ resetsAt }) => resetsAt > Date.now())) {
        const merged = merge(window, last !== undefined);
        limits.set(keyOf(merged), merged);
        if (!merged.alerted && merged.usedPercent >= (threshold() || Infinity) && alert(merged)) merged.alerted = true;
      }
      if (JSON.stringify([...limits]) !== before) changes.publish();
    },
  };
}

export type Usage = ReturnType<typeof createUsage>;

import type { AgentEvent, View } from "../events";
import type { Report, Wait } from "./reports";
import { readWait } from "./waits";
import type { Dialog } from "./work";

/** Longer than the log can be behind an extension. */
const REMEMBERED_MS = 60_000;

/** Merges the requests that the extensions tell of with those of the log, which has fewer, and has them later. */
export function trackDialogs() {
  let waits: Wait[] = [];
  /** When an extension told of each request's end, by key. */
  const closedAt = new Map<string, number>();
  let listeners: string[] = [];

  return {
    /** Returns whether a request has ended. One whose extension has gone is left to the log. */
    hear(reports: Report[], now: number): boolean {
      const before = waits;
      const isSteady = listeners.every((name) => reports.some(({ listener }) => listener === name));
      listeners = reports.map(({ listener }) => listener);
      waits = reports.flatMap((report) => report.waits);
      const ended = isSteady ? before.filter(({ key }) => !waits.some((wait) => wait.key === key)) : [];
      for (const { key } of ended) closedAt.set(key, now);
      for (const [key, at] of closedAt) if (at < now - REMEMBERED_MS) closedAt.delete(key);
      return ended.length > 0;
    },

    merge(logged: Dialog[]): Dialog[] {
      const isOnlyLogged = ({ key, at = Infinity }: Dialog) =>
        at > (closedAt.get(key) ?? 0) && !waits.some((wait) => wait.key === key);
      const told = waits.map((wait) => ({
        key: wait.key,
        outlivesTurn: !!wait.owner || wait.isFromServer,
        dialog: readWait(wait).dialog,
      }));
      return [...told, ...logged.filter(isOnlyLogged)];
    },

    /** `opening` has the keys of the requests that are being opened, which the view lacks. */
    offers(view: View, opening: string[]): AgentEvent[] {
      const offered = view.requests.filter(({ offer }) => offer).map(({ key }) => key);
      const gone = offered.filter((key) => !waits.some((wait) => wait.key === key)).map((key) => ({ key }));
      const isNew = ({ key }: Wait) => opening.includes(key) || !offered.includes(key);
      const news = waits.filter(isNew).map((wait) => ({ key: wait.key, offer: readWait(wait).offer }));
      return [...gone, ...news.filter(({ offer }) => offer)].map((answers) => ({ type: "noted", notes: { answers } }));
    },
  };
}

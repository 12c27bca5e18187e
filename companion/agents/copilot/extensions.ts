import QuickLRU from "quick-lru";
import type { Track } from "../events";
import { parsePayload } from "../kit/fields";
import type { Host } from "../observer";
import { report as reportSchema, type Report } from "./reports";

const KEPT_EXTENSIONS = 500;

/** Keeps the last report of each extension. A report counts for as long as its extension listens for orders. */
export function trackExtensions({ orders, processes }: Pick<Host<unknown>, "orders" | "processes">) {
  const reports = new QuickLRU<string, Report>({ maxSize: KEPT_EXTENSIONS });

  orders.onChange(() => {
    for (const { listener, pid } of [...reports.values()]) if (!processes.exists(pid)) reports.delete(listener);
  });

  const of = ({ conversation, pid }: Pick<Track, "conversation" | "pid">): Report[] =>
    [...reports.values()].filter(
      (each) => each.sessionId === conversation && each.pid === pid && orders.isListening(each.listener),
    );

  return {
    of,

    /** Returns the conversation that the report is about. */
    hear(payload: unknown): string {
      const report = parsePayload(reportSchema, payload);
      const last = reports.get(report.listener);
      if (!last || report.serial > last.serial || !orders.isListening(last.listener))
        reports.set(report.listener, report);
      return report.sessionId;
    },
  };
}

export type Extensions = ReturnType<typeof trackExtensions>;

export const repliesIn = (reports: Report[]) => reports.find(({ extension }) => extension === "replies");

import { basename } from "node:path";
import QuickLRU from "quick-lru";
import { excerpt } from "../../shared/text";
import { describeDuration } from "../../shared/wording";
import type { Evidence } from "../sessions/evidence";
import type { Ledger } from "../sessions/ledger";
import type { Notes } from "../sessions/notes";
import type { Config } from "../config/settings";

const MAX_FILES = 10_000;

/** Remembers, in memory only, which session last wrote each file, to warn when another is about to write it. */
export function createGuard(
  ledger: Ledger,
  config: () => Config,
  annotate: (session: string, notes: Notes, source: string) => void,
  realFiles: (files: string[]) => Promise<string[]>,
) {
  /** For each file: when each session last wrote it. */
  const writes = new QuickLRU<string, Map<string, number>>({ maxSize: MAX_FILES });
  const isOn = () => config()["guard.enabled"];
  const windowMs = () => config()["guard.windowSeconds"] * 1000;
  const terminalOf = (session: string) => ledger.get(session)?.facts.terminal?.process?.pid;

  return {
    async wrote(session: string, files: string[], at: number) {
      if (!isOn()) return;
      for (const file of await realFiles(files)) {
        const writers = writes.get(file) ?? new Map<string, number>();
        writes.set(file, writers.set(session, at));
      }
    },

    /** A warning if another session has just written one of these files. Both rows then show the conflict. */
    async check(session: string, files: string[], at: number): Promise<string | undefined> {
      if (!isOn()) return undefined;
      // Two conversations in one terminal are one person's work.
      const isSelf = (writer: string) => writer === session || (terminalOf(writer) ?? NaN) === terminalOf(session);
      for (const file of await realFiles(files)) {
        const relevant = [...(writes.get(file) ?? [])].filter(([writer]) => isSelf(writer) || ledger.row(writer));
        const [rival, writtenAt = -Infinity] = relevant.sort(([, a], [, b]) => b - a)[0] ?? [];
        if (!rival || isSelf(rival) || at - writtenAt > windowMs()) continue;
        const until = writtenAt + windowMs();
        const mark = (row: string, other: string) => {
          const conflict = { file, session: other, title: ledger.row(other)?.title ?? "", until };
          annotate(row, { conflict }, "guard");
        };
        mark(session, rival);
        mark(rival, session);
        const { title = "", agent = "" } = ledger.row(rival) ?? {};
        return `Another session, "${title}" (${agent}), wrote ${excerpt(basename(file))} ${describeDuration(at - writtenAt)} ago.`;
      }
      return undefined;
    },

    /** After /clear, the old conversation's writes count as the new conversation's. */
    takeUpdate(evidence: Evidence[]) {
      for (const piece of evidence) {
        if (piece.type !== "replaces") continue;
        for (const writers of writes.values()) {
          const at = writers.get(piece.previous);
          if (at && writers.delete(piece.previous)) writers.set(piece.session, at);
        }
      }
    },
  };
}

export type Guard = ReturnType<typeof createGuard>;

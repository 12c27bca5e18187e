import { amendState, loadState, saveState, type Amendment, type StoredState } from "../config/state-file";
import type { Feed } from "../feed/feed";
import { removeDrafts } from "../system/files";
import type { Lock } from "../system/lock";
import type { Problems } from "../system/problems";

const REWRITE_MS = 5000;

/** Where the parts of the companion keep what is to be stored. */
interface Sources {
  general(): NonNullable<Amendment["general"]>;
  alerts: ReadonlyMap<string, StoredState["alerts"][string]>;
  pushes: ReadonlyMap<string, StoredState["pushes"][string]>;
}

/**
 * Loads the state file, and keeps it up to date for as long as the lock is held. What a crash must not lose goes
 * into the journal at once. The file itself, whose cost grows with the sessions, is rewritten every few seconds at most.
 */
export function openStore(file: string, lock: Lock, problems: Problems) {
  removeDrafts(file);
  const { state, problem } = loadState(file);
  problems.set("state", problem);
  let sources: (Sources & Pick<Feed, "ledger">) | undefined;
  /** When this companion last rewrote the file. */
  let rewrittenAt: number | undefined;
  let timer: NodeJS.Timeout | undefined;
  const unsaved = new Set<string>();
  let hasGeneralNews = false;

  function write(work: (from: NonNullable<typeof sources>, savedAt: number) => void) {
    // Without the lock, a write would bring a deleted home back, or replace a successor's state.
    if (!sources || !lock.isHeld()) return;
    const from = sources;
    if (!problems.succeeds("saving", () => work(from, Date.now()))) return rewriteSoon();
    unsaved.clear();
    hasGeneralNews = false;
  }

  function rewrite(): void {
    clearTimeout(timer);
    timer = undefined;
    write(({ ledger, general, alerts, pushes }, savedAt) => {
      const byId = { alerts: Object.fromEntries(alerts), pushes: Object.fromEntries(pushes) };
      saveState(file, { ...general(), ...byId, sessions: ledger.all(), savedAt });
      rewrittenAt = savedAt;
    });
  }

  function rewriteSoon(): void {
    timer ??= setTimeout(rewrite, REWRITE_MS).unref();
  }

  function amend(): void {
    const follows = rewrittenAt;
    if (follows === undefined) return rewrite();
    rewriteSoon();
    write(({ ledger, general, alerts, pushes }, savedAt) => {
      const entries = [...unsaved].map((id) => ({
        id,
        session: ledger.get(id),
        alert: alerts.get(id),
        push: pushes.get(id),
      }));
      amendState(file, { follows, savedAt, entries, general: hasGeneralNews ? general() : undefined });
    });
  }

  function save(sessions?: string[]): void {
    sessions?.forEach((id) => unsaved.add(id));
    hasGeneralNews ||= !sessions;
    amend();
  }

  /** Call it before the clients subscribe to the feed. */
  function startSaving({ ledger, subscribe }: Feed, parts: Sources) {
    sources = { ...parts, ledger };
    subscribe(({ local, remote, evidence, touched, hasEndedNews = false }) => {
      for (const id of touched) unsaved.add(id);
      for (const { session } of [...local, ...remote]) unsaved.add(session.id);
      // A session that has left may now be among the ended.
      hasGeneralNews ||= hasEndedNews || local.some(({ row }) => !row);
      // A change is saved before it is shown: the hook that caused it will not come again.
      if (local.length || hasGeneralNews || evidence.some(({ type }) => type === "status")) amend();
      else if (unsaved.size) rewriteSoon();
    });
  }

  return { state, save, rewrite, startSaving };
}

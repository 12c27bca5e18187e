import { watch, type FSWatcher } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { orUndefined } from "../../shared/errors";
import type { UnreadFolder } from "../../shared/methods";
import type { Session } from "../sessions/session";
import { readCheckout, type CheckoutReading } from "../system/git";
import { isInSilentFolder, silentFolders } from "../system/folders";
import type { Feed } from "./feed";

/** Rereading catches changes with no file event, such as `git init`. It runs a shell, so it is done sparingly. */
const REREAD_MS = 60_000;
const RESTING_REREAD_MS = 300_000;
/** Of the folders in which nothing happens, one at most is reread in this time. */
const RESTING_GAP_MS = 30_000;
/** Folders are read one after another, but a slow one holds up the next for no longer than this. */
const TURN_MS = 50;

interface Folder {
  reading?: CheckoutReading;
  readAt: number;
  isReading?: boolean;
  /** HEAD changed during the reading. */
  isOutdated?: boolean;
  watcher?: FSWatcher;
}

/** Keeps each session's repository, worktree and branch up to date. No row waits for them. */
export function followCheckouts({ ledger: sessions, report, subscribe, clock }: Feed, signal: AbortSignal) {
  const folders = new Map<string, Folder>();
  const sessionsIn = (path: string) => sessions.all().filter(({ facts }) => facts.cwd === path);
  const inTurn = pLimit(1);

  function tell({ id, facts }: Session, checkout: CheckoutReading["checkout"]) {
    const { agent, agentSessionId, checkout: known = {} } = facts;
    if (JSON.stringify(known) === JSON.stringify(checkout)) return;
    report([{ type: "seen", session: id, source: "git", at: clock.now(), facts: { agent, agentSessionId, checkout } }]);
  }

  function readSoon(path: string, folder: Folder) {
    folder.isOutdated = true;
    if (folder.isReading) return;
    folder.isReading = true;
    void inTurn(() => (signal.aborted ? undefined : Promise.race([read(path, folder), sleep(TURN_MS)])));
  }

  async function read(path: string, folder: Folder) {
    folder.isOutdated = false;
    const reading = await readCheckout(path);
    Object.assign(folder, { reading, readAt: performance.now(), isReading: false });
    if (signal.aborted) return;
    watchHead(path, folder);
    for (const session of sessionsIn(path)) tell(session, reading.checkout);
    if (folder.isOutdated) readSoon(path, folder);
  }

  /** Call only when the folder has just responded. git replaces HEAD, so each change needs a new watch. */
  function watchHead(path: string, folder: Folder) {
    const file = folder.reading?.headFile;
    function onChange() {
      watchHead(path, folder);
      readSoon(path, folder);
    }
    const earlier = folder.watcher;
    folder.watcher = file
      ? orUndefined(() => watch(file, { persistent: false }, onChange).on("error", () => {}))
      : undefined;
    earlier?.close();
  }

  /** Lets go of the folders that no session is in any more. */
  function prune() {
    const inUse = new Set(sessions.all().map(({ facts }) => facts.cwd));
    for (const [path, { watcher, isReading }] of folders) {
      if (inUse.has(path) || isReading) continue;
      watcher?.close();
      folders.delete(path);
    }
  }

  function refresh(session: Session) {
    const path = session.facts.cwd;
    if (!path) return;
    const folder = folders.get(path) ?? { readAt: -Infinity };
    if (!folders.has(path)) prune();
    folders.set(path, folder);
    if (folder.reading || isInSilentFolder(path)) tell(session, folder.reading?.checkout ?? {});
    // A running row changes often, and its folder is reread when it has stopped.
    const isWanted = !folder.reading || session.shown?.state !== "running";
    if (isWanted && !folder.isReading && performance.now() - folder.readAt > REREAD_MS) readSoon(path, folder);
  }

  function rereadOldest() {
    const [oldest] = [...folders].filter(([, { isReading }]) => !isReading).sort(([, a], [, b]) => a.readAt - b.readAt);
    if (oldest && performance.now() - oldest[1].readAt > RESTING_REREAD_MS) readSoon(...oldest);
  }

  subscribe(({ local }) => {
    for (const { session, row } of local) if (row) refresh(session);
    if (local.some(({ row }) => !row)) prune();
  });
  setInterval(rereadOldest, RESTING_GAP_MS).unref();
  signal.addEventListener("abort", () => folders.forEach(({ watcher }) => watcher?.close()));
  return {
    unread: (): UnreadFolder[] => [
      ...[...new Set(silentFolders())].map((folder) => ({ folder, cause: "silent" })),
      ...[...folders].flatMap(([folder, { reading }]) => (reading?.isRefused ? [{ folder, cause: "refused" }] : [])),
    ],
  };
}

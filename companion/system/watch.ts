import { statSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";
import { orUndefined } from "../../shared/errors";

const POLL_MS = 1000;

// One timer serves every folder. `fs.watchFile` would wake the process three times a second for each.
const polls = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

function stampOf(folder: string): string {
  const stats = orUndefined(() => statSync(folder, { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.ctimeMs}` : "";
}

/** Calls back when something in a folder may have changed. The folder may appear, vanish or be replaced later. */
export function watchFolder(folder: string, onChange: (name?: string) => void, signal: AbortSignal): void {
  let watcher: FSWatcher | undefined;

  function attach() {
    watcher?.close();
    try {
      watcher = watch(folder, (_, name) => onChange(name ?? undefined)).on("error", () => watcher?.close());
    } catch {
      // The folder does not exist yet, or the system is out of watches. The poll below tries again.
      watcher = undefined;
    }
  }

  let stamp = stampOf(folder);
  function poll() {
    const before = stamp;
    stamp = stampOf(folder);
    if (stamp === before) return;
    attach();
    onChange();
  }

  attach();
  polls.add(poll);
  timer ??= setInterval(() => polls.forEach((each) => each()), POLL_MS).unref();
  signal.addEventListener("abort", () => {
    watcher?.close();
    polls.delete(poll);
  });
}

/** Calls back when a file may have changed, appeared or vanished. */
export const watchFile = (file: string, onChange: () => void, signal: AbortSignal): void =>
  watchFolder(dirname(file), (name) => (!name || name === basename(file)) && onChange(), signal);

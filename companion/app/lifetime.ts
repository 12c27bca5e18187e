import { setMaxListeners } from "node:events";
import { BeckonError, toProblem } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { RELEASE } from "../../shared/release";
import { makePrivateFolder } from "../system/files";
import { acquireLock } from "../system/lock";
import type { Log } from "../system/log";
import { watchFolder } from "../system/watch";
import { assemble } from "./companion";

/** The delay before rebinding a deleted socket: a new socket would make the deletion of the whole home fail. */
const SETTLE_MS = 500;

export interface Companion {
  /** Resolves if the home or the lock is deleted. No command can then find the companion: the caller must stop it. */
  evicted: Promise<void>;
  stop(): Promise<void>;
}

/** Resolves once the companion is serving. A start that fails leaves nothing open, and does not keep the lock. */
export async function startCompanion(paths: Paths, log: Log): Promise<Companion> {
  makePrivateFolder(paths.home);
  const lock = await acquireLock(paths.locks);
  if ("pid" in lock) {
    throw new BeckonError("already-running", `Beckon is already running (pid ${lock.pid}).`, {
      action: { name: "stop" },
    });
  }

  const stopping = new AbortController();
  const { signal } = stopping;
  // Every watcher, timer and server listens to this signal.
  setMaxListeners(0, signal);
  const { problems, rebind, finish } = await assemble(paths, lock, log, signal).catch((error: unknown) => {
    stopping.abort();
    lock.release();
    throw error;
  });
  log(`started Beckon ${RELEASE} on Node ${process.version}`);

  const evicted = new Promise<void>((evict) => {
    let timer: NodeJS.Timeout | undefined;
    const checkHome = async () => {
      timer = undefined;
      if (signal.aborted) return;
      if (!lock.isHeld()) return evict();
      problems.set("socket", await rebind().then(() => undefined, toProblem));
    };
    watchFolder(paths.home, () => (timer ??= setTimeout(checkHome, SETTLE_MS).unref()), signal);
  });

  const stop = async () => {
    stopping.abort();
    await finish();
    log("stopped");
    lock.release();
  };
  return { evicted, stop };
}

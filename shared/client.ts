import { keepConnected } from "./backoff";
import type { Client } from "./connection";
import type { Snapshot } from "./protocol";

const RECONNECT_MS = 500;

interface SnapshotListener {
  onSnapshot(snapshot: Snapshot): void;
  onLost(error: unknown): void;
}

/**
 * One connection for all who need it at the same time, since each new one costs the companion a whole snapshot. It is
 * opened for the first of them, and closed after the last.
 */
export function shareConnection(socketPath: string) {
  const listeners = new Set<(snapshot: Snapshot) => void>();
  let current: { client: Promise<Client>; users: number } | undefined;

  function open() {
    const onSnapshot = (snapshot: Snapshot) => listeners.forEach((tell) => tell(snapshot));
    // The menu bar runs every ten seconds and connects only for a click, so it is spared the loading of `ws`.
    const client = import("./connection").then(({ connect }) => connect(socketPath, onSnapshot));
    const opened = { client, users: 0 };
    function forget() {
      if (current === opened) current = undefined;
    }
    opened.client.then(({ closed }) => closed).then(forget, forget);
    return opened;
  }

  async function use<T>(job: (client: Client) => T | Promise<T>): Promise<T> {
    const shared = (current ??= open());
    shared.users++;
    const client = await shared.client;
    try {
      return await job(client);
    } finally {
      if (--shared.users === 0) {
        if (current === shared) current = undefined;
        client.close();
      }
    }
  }

  /** Keeps the connection open. Rejects when it is lost, or when the signal aborts. */
  const hold = (signal: AbortSignal, onOpen?: (client: Client) => void) =>
    use(
      (client) =>
        new Promise<never>((_, reject) => {
          signal.throwIfAborted();
          onOpen?.(client);
          signal.addEventListener("abort", reject);
          void client.closed.then(reject).finally(() => signal.removeEventListener("abort", reject));
        }),
    );

  /** Reports every snapshot, reconnecting as often as it takes, until the signal aborts. */
  async function follow({ onSnapshot, onLost }: SnapshotListener, signal: AbortSignal): Promise<void> {
    let told: Snapshot | undefined;
    function tell(snapshot: Snapshot) {
      if (signal.aborted || snapshot === told) return;
      told = snapshot;
      onSnapshot(snapshot);
    }
    function lose(reason: unknown) {
      onLost(reason);
      return RECONNECT_MS;
    }
    listeners.add(tell);
    // A connection that was open already has had its first snapshot.
    const holdAndTell = () => hold(signal, ({ snapshot }) => tell(snapshot));
    await keepConnected(holdAndTell, lose, signal);
    listeners.delete(tell);
  }

  return { use, hold, follow };
}

export type SharedConnection = ReturnType<typeof shareConnection>;

/** Connects for the length of one job. */
export const withClient = <T>(socketPath: string, job: (client: Client) => T | Promise<T>): Promise<T> =>
  shareConnection(socketPath).use(job);

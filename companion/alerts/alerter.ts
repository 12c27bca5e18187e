import { BeckonError, messageOf, toProblem } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import type { ProcessId } from "../sessions/evidence";
import type { Change, Ledger } from "../sessions/ledger";
import type { Config } from "../system/config";
import type { Problems } from "../system/problems";
import type { Channel } from "./channel";
import { linux } from "./linux";
import { macos } from "./macos";
import { notify } from "./notifier";
import { decide, wordAlert, type AlertKind, type Memory } from "./policy";

type Entry = Memory & { process?: ProcessId };

const channel: Channel = process.platform === "darwin" ? macos : linux;

/** For the banners of a companion that crashed, when no other is going to start. */
export async function withdrawStored(stored: Record<string, Entry>): Promise<void> {
  const up = Object.entries(stored).filter(([, entry]) => entry.up);
  await Promise.allSettled(up.map(([id, entry]) => channel.withdraw(id, entry.process)));
}

interface Options {
  stored: Record<string, Entry>;
  ledger: Ledger;
  config(): Config;
  problems: Problems;
  clickCommand(session: string): string;
  /** Writes `memory()` to disk. */
  save(): void;
}

/** Carries out the policy's decisions, and remembers them across restarts. */
export function createAlerter({ stored, ledger, config, problems, clickCommand, save }: Options) {
  const entries = new Map(Object.entries(stored));
  const timers = new Map<string, NodeJS.Timeout>();
  const queues = new Map<string, Promise<void>>();

  const failure = (cause: string) =>
    new BeckonError("notifier", `Notifications are failing: ${cause.replace(/\.?$/, ".")}`, channel.remedy);
  const complain = (cause: string) => problems.set("notifier", toProblem(failure(cause)));

  /** One step at a time for each session, so that a withdrawal cannot overtake its banner. */
  function enqueue(id: string, step: () => Promise<void>) {
    const done = (queues.get(id) ?? Promise.resolve()).then(step).catch((error) => complain(messageOf(error)));
    queues.set(id, done);
    void done.then(() => queues.get(id) === done && queues.delete(id));
  }

  async function show(row: Row, kind: AlertKind, entry: Entry) {
    const banner = {
      ...wordAlert(row),
      session: row.id,
      kind,
      sound: config()["alerts.sound"],
      onClick: clickCommand(row.id),
    };
    let worked = true;
    await channel.show(banner, {
      started(process) {
        entry.process = process;
        save();
      },
      failed(cause) {
        worked = false;
        complain(cause);
        void channel.fallBack(banner);
      },
    });
    if (worked) problems.set("notifier");
  }

  // A banner that has just been clicked or dismissed is already gone; that is no failure.
  const withdraw = (id: string, entry: Entry) => enqueue(id, () => channel.withdraw(id, entry.process).catch(() => {}));

  function consider(change: Change) {
    const {
      row,
      session: { id },
    } = change;
    const entry = entries.get(id) ?? { told: {}, up: false };
    const decision = decide(entry, change, config(), Date.now());
    const { told, up } = decision.memory;
    if (row) entries.set(id, Object.assign(entry, { told, up }));
    else entries.delete(id);

    clearTimeout(timers.get(id));
    timers.delete(id);
    if (decision.dueAt) timers.set(id, setTimeout(reconsider, decision.dueAt - Date.now(), id));
    if (decision.withdraw) withdraw(id, entry);
    const kind = decision.show;
    if (!row || !kind) return;
    // Saved first: a crash in between loses one alert, where the other order would repeat it.
    save();
    enqueue(id, () => show(row, kind, entry));
  }

  function reconsider(id: string) {
    const session = ledger.get(id);
    if (session) consider({ session, row: ledger.row(id) });
  }

  return {
    consider,
    memory: () => Object.fromEntries(entries),

    /** A one-off notification, such as the test alert. */
    async announce(title: string, message: string) {
      const cause = await notify({ title, message, sound: config()["alerts.sound"] ? "Ping" : undefined });
      if (!cause) return problems.set("notifier");
      complain(cause);
      throw failure(cause);
    },

    /** With the companion gone, nobody would withdraw them. */
    async withdrawAll() {
      timers.forEach(clearTimeout);
      for (const [id, entry] of entries) {
        if (entry.up) withdraw(id, entry);
        entry.up = false;
      }
      await Promise.all(queues.values());
    },
  };
}

export type Alerter = ReturnType<typeof createAlerter>;

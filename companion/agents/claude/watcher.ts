import { join } from "node:path";
import pLimit from "p-limit";
import { parseJson } from "../../../shared/text";
import { createAlarm } from "../../system/clock";
import { readProcessTable, type ProcessTable } from "../../system/processes";
import type { Host } from "../observer";
import { pidFile, wasWrittenBy, type PidFile } from "./pid-file";

/** File events can be dropped, so the files are also read this often while there are any. */
const RECHECK_MS = 2000;
const IDLE_RECHECK_MS = 10_000;
/** Many files are read less often, down to the pace of idle ones. */
const RECHECK_MS_PER_FILE = 100;
/** A pid file is written in place. One that is unreadable for longer than this is broken, not half written. */
const TORN_MS = 1500;

interface Reading {
  text?: string;
  tornAt?: number;
  isIdle?: boolean;
  /** The file as it was handed over. */
  file?: PidFile;
}

/**
 * Hands over each pid file of a live process when it changes, and `undefined` when it stops being usable.
 * `take` resolves with false to have the same file offered again later.
 */
export function watchPidFiles(
  configFolder: string,
  take: (pid: number, file?: PidFile, isDeleted?: boolean) => Promise<boolean>,
  { files, processes, clock, signal }: Pick<Host<unknown>, "files" | "processes" | "clock" | "signal">,
) {
  const folder = join(configFolder, "sessions");
  const known = new Map<string, Reading>();
  let recheckAt = Infinity;
  // One scan at a time, so that a slow probe cannot put two readings out of order.
  const inTurn = pLimit(1);

  async function read(name: string, text: string | undefined, table: ProcessTable) {
    const pid = parseInt(name);
    const last = known.get(name);
    if (text === undefined) {
      if (known.delete(name)) await take(pid, undefined, true);
      return;
    }

    const file = pidFile.safeParse(parseJson(text)).data;
    if (file?.pid !== pid) {
      const tornAt = last?.tornAt ?? clock.elapsed();
      known.set(name, { tornAt, file: last?.file });
      if (clock.elapsed() - tornAt > TORN_MS) await take(pid);
      return;
    }
    // On macOS a probe starts a program, so a process is probed only for the first file that it writes.
    const writer =
      last?.file && hasSameWriter(last.file, file) && processes.exists(pid) ? last.file : await findWriter(file, table);
    if (signal.aborted) return;
    if (writer === "unknown") {
      known.set(name, {});
      return;
    }
    const live = writer && { ...file, start: writer.start };
    const isTaken = await take(pid, live);
    known.set(name, isTaken ? { text, file: live, isIdle: !live || file.status === "idle" } : {});
  }

  async function scan(changed?: string) {
    if (signal.aborted) return;
    const names = changed ? [changed] : new Set([...known.keys(), ...files.list(folder)]);
    // Read nothing but <pid>.json: the folder also holds a private key for each process.
    const news = [...names]
      .filter((name) => /^\d{1,9}\.json$/.test(name))
      .map((name) => ({ name, text: files.read(join(folder, name)) }))
      .filter(({ name, text }) => text === undefined || text !== known.get(name)?.text);
    const table = readProcessTable(
      news.map(({ name }) => parseInt(name)),
      processes,
    );
    await Promise.all(news.map(({ name, text }) => read(name, text, table)));
    const readings = changed ? [known.get(changed)] : [...known.values()];
    if (known.size) recheckWithin(readings.every((each) => each?.isIdle) ? IDLE_RECHECK_MS : briskMs());
  }

  const briskMs = () => Math.min(Math.max(RECHECK_MS, known.size * RECHECK_MS_PER_FILE), IDLE_RECHECK_MS);

  const recheckAfter = createAlarm(clock, signal, () => {
    recheckAt = Infinity;
    void inTurn(scan);
  });

  function recheckWithin(ms: number) {
    if (recheckAt <= clock.elapsed() + ms) return;
    recheckAt = clock.elapsed() + ms;
    recheckAfter(ms);
  }

  files.watch(folder, (name) => void inTurn(scan, name), signal);
  return { ready: inTurn(scan), expectChange: () => recheckWithin(briskMs()) };
}

/** Undefined if the process that wrote the file has gone. */
async function findWriter(file: PidFile, table: ProcessTable) {
  const found = await table.probe({ pid: file.pid });
  if (found === "unknown") return found;
  return found !== "gone" && wasWrittenBy(file, found) ? found : undefined;
}

const hasSameWriter = (last: PidFile, file: PidFile): boolean =>
  !!file.startedAt && file.startedAt === last.startedAt && file.procStart === last.procStart;

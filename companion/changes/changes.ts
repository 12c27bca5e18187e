import { resolve } from "node:path";
import { messageOf } from "../../shared/errors";
import type { Tool } from "../agents/events";
import { realFiles } from "../system/folders";
import type { Log } from "../system/log";
import { LIMITS } from "./limits";
import { refreshDelay, type Readings } from "./pace";
import { figuresOf, type Diff, type Figures } from "./result";
import { Task } from "./task";

/** An edit can be reported this long after it was made. */
const LATE_REPORT_MS = 1000;

interface Options {
  /** Undefined takes a row's figures away: nothing has changed, or the task's own changes are unknown. */
  onFigures(session: string, figures: Figures | undefined): void;
  log: Log;
}

interface Entry {
  session: string;
  task: Task;
  /** Settles when every tool that has been reported is taken into account. */
  heard: Promise<unknown>;
  refresh?: NodeJS.Timeout;
  readings: Readings;
  figures?: Figures;
}

export type Changes = ReturnType<typeof createChanges>;

/** Follows what each session's latest task changes in its folder. Only `read` is to be waited for, or can fail. */
export function createChanges({ onFigures, log }: Options) {
  /** In the order in which the tasks began. */
  const entries = new Map<string, Entry>();
  const isRunning = ({ task }: Entry) => task.endedAt === undefined;
  const isOpen = ({ task }: Entry) => Date.now() <= (task.endedAt ?? Infinity) + LATE_REPORT_MS;
  const othersThan = (entry: Entry) => [...entries.values()].filter((other) => other !== entry && isOpen(other));
  const logFailure = (error: unknown) => log(`A task's changes could not be read: ${messageOf(error)}`);

  function begin(session: string, cwd: string, at?: number): void {
    forget(session);
    const task = new Task(cwd, at);
    const readings = { lastTookMs: 0, withoutNews: 0 };
    const entry: Entry = { session, task, heard: task.ready.then(keepWithinLimit), readings };
    for (const other of entries.values())
      if (other.task.authorship.isBusy && isRunning(other)) noteBusy(other, [entry]);
    entries.set(session, entry);
  }

  function noteBusy({ task }: Entry, neighbours: Entry[]) {
    void task.ready.then(() => neighbours.forEach((each) => each.task.authorship.busyRoots.add(task.root ?? task.cwd)));
  }

  function hear(session: string, tool: Tool, hasEdited: boolean): Entry | undefined {
    const entry = entries.get(session);
    if (!entry || !isOpen(entry)) return undefined;
    const { task } = entry;
    // A task that begins later is told of this one by `begin`.
    if ((tool.kind === "execute" || tool.kind === "other") && !task.authorship.isBusy) {
      task.authorship.isBusy = true;
      noteBusy(entry, othersThan(entry).filter(isRunning));
    }
    const others = hasEdited ? othersThan(entry) : [];
    const namedForOthers = others.map(({ task: { endedAt, authorship } }) =>
      endedAt === undefined ? authorship.others : authorship.borderline,
    );
    async function noteFiles() {
      if (!hasEdited && !task.needsFiles) return;
      const files = await realFiles(tool.files.map((file) => resolve(task.cwd, file)));
      for (const file of hasEdited ? files : []) {
        task.authorship.own.add(file);
        for (const named of namedForOthers) named.add(file);
      }
      await task.notice(files, hasEdited);
      keepWithinLimit();
    }
    entry.heard = entry.heard.then(noteFiles).catch(logFailure);
    if (hasEdited) endBackoff(entry);
    others.filter(({ figures }) => figures).forEach(refreshSoon);
    return entry;
  }

  function refreshSoon(entry: Entry) {
    entry.refresh ??= setTimeout(() => void refresh(entry), refreshDelay(entry.readings)).unref();
  }

  async function refresh(entry: Entry) {
    const before = entry.figures;
    await read(entry).catch(logFailure);
    if (entry.figures === before) entry.readings.withoutNews++;
  }

  function cancelRefresh(entry: Entry) {
    clearTimeout(entry.refresh);
    entry.refresh = undefined;
  }

  function endBackoff(entry: Entry) {
    if (entry.readings.withoutNews) cancelRefresh(entry);
    entry.readings.withoutNews = 0;
  }

  async function read(entry: Entry): Promise<Diff> {
    cancelRefresh(entry);
    await entry.heard;
    const startedAt = performance.now();
    let diff: Diff | undefined;
    try {
      diff = await entry.task.read();
      return diff;
    } finally {
      entry.readings.lastTookMs = performance.now() - startedAt;
      keepWithinLimit();
      tell(entry, diff?.files.length && diff.basis !== "uncommitted" ? figuresOf(diff.files) : undefined);
    }
  }

  function tell(entry: Entry, figures?: Figures) {
    if (entries.get(entry.session) !== entry || JSON.stringify(figures) === JSON.stringify(entry.figures)) return;
    entry.figures = figures;
    entry.readings.withoutNews = 0;
    onFigures(entry.session, figures);
  }

  /** The oldest tasks give way. */
  function keepWithinLimit() {
    let total = 0;
    for (const { task } of [...entries.values()].reverse()) {
      const size = task.keptBytes();
      if (total + size > LIMITS.keptBytes) task.shed();
      else total += size;
    }
  }

  function forget(session: string): void {
    const entry = entries.get(session);
    if (!entry) return;
    cancelRefresh(entry);
    tell(entry, undefined);
    entries.delete(session);
  }

  return {
    /** `at` is the time of the user's prompt. */
    taskStarted: (session: string, cwd: string, at = Date.now()): void => begin(session, cwd, at),

    /** For a task that was under way before Beckon saw it. Its tools still bear on other sessions' changes. */
    taskFound: (session: string, cwd: string): void => begin(session, cwd),

    toolStarted(session: string, tool: Tool): void {
      hear(session, tool, false);
    },

    toolEnded(session: string, tool: Tool, ok = true): void {
      const entry = hear(session, tool, ok && tool.kind === "edit");
      if (entry && tool.kind !== "read") refreshSoon(entry);
    },

    taskEnded(session: string, at = Date.now()): void {
      const entry = entries.get(session);
      if (!entry) return;
      entry.task.endedAt ??= at;
      read(entry).catch(logFailure);
    },

    /** What the session's latest task has changed. If none was seen, the uncommitted changes in `cwd`. */
    read(session: string, cwd: string): Promise<Diff> {
      const entry = entries.get(session);
      return entry ? read(entry) : new Task(cwd).read();
    },

    forget,
  };
}

import { codeOf } from "../../shared/errors";
import type { ProcessId } from "../sessions/evidence";
import type { Probe, ProcessInfo, ProcessSource } from "./process-source";
import { procfs } from "./procfs";
import { ps } from "./ps";
import { outputOf } from "./run";

export type { ProcessInfo };

export type Processes = ProcessSource & { exists(pid: number): boolean };

export const processes: Processes = { ...(process.platform === "linux" ? procfs : ps), exists: pidExists };

export function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/**
 * The process table, or only these pids of it, for the length of one job such as a jump or a sweep.
 * It is read when it is first asked something, and on macOS that reading answers every later question.
 */
export function readProcessTable(pids?: number[], source = processes) {
  const { find, args, ...reading } = source.read(pids?.filter(source.exists));

  /** Another process that has the same pid counts as gone. */
  async function probe({ pid, start }: ProcessId): Promise<Probe> {
    const found = source.exists(pid) ? await reading.probe(pid) : "gone";
    return typeof found === "object" && start !== undefined && found.start !== start ? "gone" : found;
  }

  /** A process and its ancestors, nearest first. */
  async function lineage(id: ProcessId): Promise<ProcessInfo[]> {
    const found = await probe(id);
    if (typeof found !== "object") return [];
    return [found, ...(found.parent > 1 ? await lineage({ pid: found.parent }) : [])];
  }

  /** For a process that has one thread. On Linux, reading every process instead would double the time of a jump. */
  async function children(pid: number): Promise<ProcessInfo[]> {
    const listed = reading.childPids?.(pid);
    const candidates: Probe[] | undefined = await (listed ? Promise.all(listed.map(reading.probe)) : find(/^/));
    return candidates?.filter((each) => typeof each === "object").filter(({ parent }) => parent === pid) ?? [];
  }

  return { probe, lineage, children, find, args };
}

export type ProcessTable = ReturnType<typeof readProcessTable>;

export const probe = (id: ProcessId): Promise<Probe> => readProcessTable([id.pid]).probe(id);

export async function identify(pid: number): Promise<ProcessId> {
  const found = await probe({ pid });
  return { pid, start: typeof found === "object" ? found.start : undefined };
}

export const isTerminalDevice = (file = ""): boolean => /^\/dev\/(pts|tty)/.test(file);

/** The device goes to `stty` as standard input, since macOS and Linux name it by different options. */
export const isInRawMode = async (device = ""): Promise<boolean> =>
  /(^|\s)-icanon\b/.test(await outputOf("/bin/sh", ["-c", 'exec stty -a <"$0"', device]));

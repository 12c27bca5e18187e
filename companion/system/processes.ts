import { codeOf } from "../../shared/errors";
import type { ProcessId } from "../sessions/evidence";
import { procfs } from "./procfs";
import { ps } from "./ps";

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Differs between any two processes that have had this pid. */
  start: string;
  /** Linux's own, exact, form of the start. */
  startTicks?: string;
  startedAt?: number;
  /** On macOS its first argument, which is a path only if it was started by one. On Linux its executable's name. */
  command: string;
  tty?: string;
  /** Whether it has its terminal, unlike a job started with `&`. Only `ps` tells. */
  isInForeground?: boolean;
}

/** A failed probe is not a death. */
export type Probe = ProcessInfo | "gone" | "unknown";

/** What a process has open. */
export interface OpenFiles {
  executable?: string;
  cwd?: string;
  /** The names of its standard input and output. */
  input?: string;
  output?: string;
  /** The paths of the Unix sockets that it serves. */
  sockets: string[];
  /** The port at each end of its TCP connections. */
  connections: { local: number; peer: number }[];
}

/** One operating system's way of telling about processes. */
export interface ProcessSource {
  /** Whether a probe is cheap enough to repeat every second. */
  isCheap: boolean;
  /** Whether an argument that holds a space comes back as several, so that a prompt looks like a command line. */
  splitsArguments: boolean;
  read(pids?: number[]): {
    probe(pid: number): Promise<Probe>;
    /** The processes whose name fits. Undefined if the table cannot be read. */
    find(name: RegExp): Promise<ProcessInfo[] | undefined>;
    args(pid: number): Promise<string[]>;
  };
  /** Undefined when it cannot be read. macOS hides that of Apple's own programs, shells and `ssh` among them. */
  environment(pid: number): Promise<Record<string, string> | undefined>;
  openFiles(pid: number): Promise<OpenFiles>;
}

export const processes: ProcessSource = process.platform === "linux" ? procfs : ps;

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
export function readProcessTable(pids?: number[]) {
  const { find, args, ...reading } = processes.read(pids?.filter(pidExists));

  /** Another process that has the same pid counts as gone. */
  async function probe({ pid, start }: ProcessId): Promise<Probe> {
    const found = pidExists(pid) ? await reading.probe(pid) : "gone";
    return typeof found === "object" && start !== undefined && found.start !== start ? "gone" : found;
  }

  /** A process and its ancestors, nearest first. */
  async function lineage(id: ProcessId): Promise<ProcessInfo[]> {
    const found = await probe(id);
    if (typeof found !== "object") return [];
    return [found, ...(found.parent > 1 ? await lineage({ pid: found.parent }) : [])];
  }

  return { probe, lineage, find, args };
}

export type ProcessTable = ReturnType<typeof readProcessTable>;

export const probe = (id: ProcessId): Promise<Probe> => readProcessTable([id.pid]).probe(id);

export async function identify(pid: number): Promise<ProcessId> {
  const found = await probe({ pid });
  return { pid, start: typeof found === "object" ? found.start : undefined };
}

export const isTerminalDevice = (file = ""): boolean => /^\/dev\/(pts|tty)/.test(file);

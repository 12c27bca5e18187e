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
  /** The executable's path on macOS, its name on Linux. */
  command: string;
  tty?: string;
}

/** A failed probe is not a death. */
export type Probe = ProcessInfo | "gone" | "unknown";

export interface ProcessTable {
  /** Whether a probe is cheap enough to repeat every second. */
  cheap: boolean;
  probe(pid: number): Promise<Probe>;
  /** Empty when it cannot be read. */
  environment(pid: number): Promise<Record<string, string>>;
  args(pid: number): Promise<string[]>;
  cwd(pid: number): Promise<string | undefined>;
  /** The name of its standard input. */
  input(pid: number): Promise<string | undefined>;
  /** The local ports of its TCP sockets. */
  ports(pid: number): Promise<number[]>;
  /** The pids of the programs whose name fits. Undefined if the table cannot be read. */
  find(name: RegExp): Promise<number[] | undefined>;
}

export const processTable: ProcessTable = process.platform === "linux" ? procfs : ps;

export function pidExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Probes one particular process: another that has its pid counts as gone. */
export async function probe({ pid, start }: ProcessId): Promise<Probe> {
  const found = pidExists(pid) ? await processTable.probe(pid) : "gone";
  return typeof found === "object" && start !== undefined && found.start !== start ? "gone" : found;
}

export async function identify(pid: number): Promise<ProcessId> {
  const found = await probe({ pid });
  return { pid, start: typeof found === "object" ? found.start : undefined };
}

/** A process and its ancestors, nearest first. */
export async function lineage(id: ProcessId): Promise<ProcessInfo[]> {
  const found = await probe(id);
  if (typeof found !== "object") return [];
  return [found, ...(found.parent > 1 ? await lineage({ pid: found.parent }) : [])];
}

import type { Jump } from "../../shared/protocol";
import type { Terminal } from "../sessions/evidence";
import { lineage, processTable, type ProcessInfo } from "../system/processes";

/** A process's surroundings at this moment. */
export interface Place {
  /** The process and its ancestors, nearest first. Empty when the process is unknown. */
  lineage: ProcessInfo[];
  /** Inherited, so they may describe another terminal. The lineage and its tty do not. */
  env: Record<string, string>;
}

/** A terminal or a multiplexer. */
export interface Host {
  /** Brings the place into view. Undefined if it is not in this host. */
  focus(place: Place): Promise<Step | undefined>;
}

export interface Step extends Jump {
  /** A multiplexer's client, which is itself inside some host. */
  outer?: Terminal;
}

export async function locate({ process, env }: Terminal): Promise<Place> {
  const processes = process ? await lineage(process) : [];
  const [own] = processes;
  return { lineage: processes, env: { ...(own && (await processTable.environment(own.pid))), ...env } };
}

export const unreached = (reason: string, command?: string): Jump => ({
  reached: "none",
  confirmed: false,
  reason,
  command,
});

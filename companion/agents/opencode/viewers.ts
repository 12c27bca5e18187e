import type { Facts, ProcessId } from "../../sessions/evidence";
import type { Processes } from "../../system/processes";
import type { TerminalView } from "./reports";

export type Place = Pick<Facts, "terminal" | "isInHiddenTab">;

type Viewer = TerminalView & { process: ProcessId; env: Record<string, string> };

export interface Served {
  conversation: string;
  /** The server's pid, if no other process can show its conversations. */
  only?: number;
  /** The pid of the terminal that has it so far. */
  current?: number;
}

/** The terminals that have the plugin, each of which says what it shows and which tabs it has. */
export function createViewers(processes: Processes) {
  /** By pid, in the order of their last reports. */
  const viewers = new Map<number, Viewer>();

  /** Terminals in one folder share their tabs, so one that shows the conversation comes before one that has it. */
  function find({ conversation, only, current }: Served): Viewer | undefined {
    for (const pid of viewers.keys()) if (!processes.exists(pid)) viewers.delete(pid);
    const able = [...viewers.values()].filter(({ process }) => !only || process.pid === only);
    const showing = able.filter(({ front }) => front === conversation);
    const keeping = able.filter(({ tabs, left }) => [...tabs, ...left].includes(conversation));
    const having = showing.length ? showing : keeping;
    return having.find(({ process }) => process.pid === current) ?? having.at(-1);
  }

  return {
    find,
    has: (pid = 0) => viewers.has(pid),

    hear(view: TerminalView, { pid, start }: ProcessId, env: Viewer["env"]) {
      viewers.delete(pid);
      viewers.set(pid, { ...view, process: { pid, start }, env });
    },

    placeOf(served: Served): Place | undefined {
      const viewer = find(served);
      if (!viewer) return undefined;
      const { process, env, front } = viewer;
      return { terminal: { process, env }, isInHiddenTab: front !== served.conversation };
    },
  };
}

export type Viewers = ReturnType<typeof createViewers>;

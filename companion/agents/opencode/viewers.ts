import * as z from "zod";
import type { Facts, ProcessId } from "../../sessions/evidence";
import { pidExists } from "../../system/processes";
import type { Hook } from "../legacy";
import { id, list, name, parsePayload } from "../kit/fields";

/** OpenCode 2 has `tabs`. OpenCode 1 lists the conversations that it `left` while they were at work. */
const view = z.object({ listener: id, front: name, tabs: list(id).catch([]), left: list(id).catch([]) });

type Viewer = z.infer<typeof view> & { process: ProcessId; env: Hook["env"] };

/** The terminals that have the plugin, each of which says what it shows and which tabs it has. */
export function createViewers() {
  /** By pid, in the order of their last reports. */
  const viewers = new Map<number, Viewer>();

  /** Terminals in one folder share their tabs, so one that shows the conversation comes before one that has it. */
  function find({ agentSessionId, terminal }: Pick<Facts, "agentSessionId" | "terminal">): Viewer | undefined {
    for (const pid of viewers.keys()) if (!pidExists(pid)) viewers.delete(pid);
    const showing = [...viewers.values()].filter(({ front }) => front === agentSessionId);
    const keeping = [...viewers.values()].filter(({ tabs, left }) => [...tabs, ...left].includes(agentSessionId));
    const having = showing.length ? showing : keeping;
    return having.find(({ process }) => process.pid === terminal?.process?.pid) ?? having.at(-1);
  }

  return {
    find,
    has: (pid = 0) => viewers.has(pid),
    hear({ payload, env }: Hook, { pid, start }: ProcessId) {
      const shown = parsePayload(view, payload);
      viewers.delete(pid);
      viewers.set(pid, { ...shown, process: { pid, start }, env });
    },
    placeOf(facts: Pick<Facts, "agentSessionId" | "terminal">): Pick<Facts, "terminal" | "isInHiddenTab"> | undefined {
      const viewer = find(facts);
      if (!viewer) return undefined;
      const { process, env, front } = viewer;
      return { terminal: { process, env }, isInHiddenTab: front !== facts.agentSessionId };
    },
  };
}

export type Viewers = ReturnType<typeof createViewers>;

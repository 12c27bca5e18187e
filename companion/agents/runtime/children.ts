import { readProcessTable, type ProcessInfo, type Processes } from "../../system/processes";

/** `ps` gives a start in whole seconds, and a hook is heard a moment after its event. */
const START_SLACK_MS = 2500;

export type Child = ProcessInfo & { args: string[] };

/** Lists agents' children from one reading of the process table. On macOS, their arguments take a second run of `ps`. */
export function readChildren(processes: Processes) {
  const table = readProcessTable(undefined, processes);
  let all: ReturnType<typeof table.find> | undefined;

  /** An agent may start a child from any of its threads, so the whole table is searched. */
  async function under(pid: number | undefined): Promise<ProcessInfo[]> {
    all ??= table.find(/^/);
    return (await all)?.filter(({ parent }) => parent === pid) ?? [];
  }

  const withArgs = async (child: ProcessInfo): Promise<Child> => ({ ...child, args: await table.args(child.pid) });

  return {
    pidsUnder: async (pid: number | undefined) => (await under(pid)).map((child) => child.pid),
    childrenOf: async (pid: number | undefined) => Promise.all((await under(pid)).map(withArgs)),
  };
}

export const mayHaveStartedSince = ({ startedAt = -Infinity }: ProcessInfo, at: number): boolean =>
  startedAt > at - START_SLACK_MS;

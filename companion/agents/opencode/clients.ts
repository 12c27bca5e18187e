import { resolve } from "node:path";
import type { ProcessId } from "../../sessions/evidence";
import { readProcessTable, type Processes } from "../../system/processes";
import { PROGRAM, readInvocation } from "./command-line";

/** An OpenCode process that is connected to a shared server, or that server itself if it has a terminal interface. */
export interface Client {
  process: ProcessId;
  command?: string;
  /** The folder that it works in, where that is known. */
  folder?: string;
}

export interface Survey {
  clients: Client[];
  /** Something else is connected too, such as a browser or a client on another machine. */
  hasStrangers: boolean;
}

/** Finds a server's clients by their TCP connections, which macOS shows even where it hides their variables. */
export async function surveyClients(
  processes: Processes,
  server: number,
  ignored: (pid: number) => boolean,
): Promise<Survey | undefined> {
  const table = readProcessTable(undefined, processes);
  const [found, { connections: served }] = await Promise.all([table.find(PROGRAM), processes.openFiles(server)]);
  if (!found) return undefined;

  const inspected = found.map(async ({ pid, start, tty }) => {
    const { command, folder } = readInvocation(await table.args(pid));
    const { connections, cwd } = await processes.openFiles(pid);
    const links = served.filter((theirs) =>
      connections.some(({ local, peer }) => local === theirs.peer && peer === theirs.local),
    );
    const isClient = pid === server ? !command : links.length && (tty || command === "run" || command === "acp");
    // Without --dir, `attach` works in the server's folder.
    const own = cwd && (folder || command === "run" || command === "mini") ? resolve(cwd, folder ?? "") : undefined;
    const client: Client = { process: { pid, start }, command, folder: own };
    return { links, clients: isClient && !ignored(pid) ? [client] : [] };
  });
  const all = await Promise.all(inspected);
  const links = all.flatMap((each) => each.links);
  return {
    clients: all.flatMap((each) => each.clients),
    hasStrangers: served.some((each) => !links.includes(each) && links.some(({ local }) => local === each.local)),
  };
}

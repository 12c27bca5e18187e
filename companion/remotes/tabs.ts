import type { ProcessId } from "../sessions/evidence";
import { isTerminalDevice, processes, type ProcessInfo, type ProcessTable } from "../system/processes";
import { outputOf } from "../system/run";

/** An `ssh` that someone can type in. */
export interface Tab {
  process: ProcessId;
  /** The local ports of its connection. Empty if it shares another `ssh`'s connection, as with ControlMaster. */
  ports: number[];
}

const TAKES_VALUE = /^-[46AaCfGgKkMNnqsTtVvXxYy]*([BbcDEeFIiJLlmOoPpQRSWw])(.*)/;

/** Where an `ssh` command line connects to. Undefined for a tunnel, which shows nothing. */
export function destinationOf(args: string[]): { host: string; port?: string } | undefined {
  const rest = args.slice(1);
  let host: string | undefined;
  let port: string | undefined;
  for (let arg; (arg = rest.shift()) !== undefined && !(host && !arg.startsWith("-"));) {
    const [, option, attached] = TAKES_VALUE.exec(arg) ?? [];
    const value = option && (attached || rest.shift());
    if (option === "W" || /^-[46AaCfgqTtvXxY]*N/.test(arg)) return undefined;
    if (option === "p") port = value;
    if (!arg.startsWith("-")) host = arg;
  }
  return host ? { host, port } : undefined;
}

/** The host name and port that the user's SSH config gives a name, so that two aliases compare as equal. */
async function addressOf({ host, port }: { host: string; port?: string }): Promise<string | undefined> {
  const config = await outputOf("ssh", ["-G", ...(port ? ["-p", port] : []), "--", host]);
  return config.match(/^(hostname|port) .*/gm)?.join();
}

/** The local terminals that hold an SSH connection to the named machine. */
export async function findTabs(name: string, table: ProcessTable): Promise<Tab[]> {
  let address: Promise<string | undefined> | undefined;

  async function examine({ pid, start, tty }: ProcessInfo): Promise<Tab[]> {
    const destination = tty && destinationOf(await table.args(pid));
    if (!destination) return [];
    if (destination.host !== name || destination.port) {
      const [theirs, ours] = await Promise.all([addressOf(destination), (address ??= addressOf({ host: name }))]);
      if (!theirs || theirs !== ours) return [];
    }
    const { input, connections } = await processes.openFiles(pid);
    return isTerminalDevice(input) ? [{ process: { pid, start }, ports: connections.map(({ local }) => local) }] : [];
  }

  return (await Promise.all((await table.find(/^ssh$/))?.map(examine) ?? [])).flat();
}

import { dirname, resolve } from "node:path";
import QuickLRU from "quick-lru";
import { processes, type ProcessInfo, type ProcessTable } from "../system/processes";
import { run, type Outcome } from "../system/run";
import type { Place } from "./place";

export interface TmuxServer {
  socket: string;
  pid: number;
  tmux(...args: string[]): Promise<Outcome>;
}

export const isTmux = ({ command }: ProcessInfo): boolean => /(^|\/)tmux[^/]*$/.test(command);

/** A server keeps its socket for life, and on macOS finding it takes a run of lsof. */
const knownServers = new QuickLRU<string, TmuxServer>({ maxSize: 100 });

/**
 * The tmux server that a place is in. The ancestry comes first: macOS can hide a process's variables, and a client
 * inside a pane is usually started with TMUX emptied.
 */
export async function findServer(place: Place): Promise<TmuxServer | undefined> {
  const [own, ...ancestors] = place.lineage;
  const ancestor = ancestors.find(isTmux);
  const named = namedBy(place.hookEnv);
  if (own?.tty && ancestor && named?.pid !== ancestor.pid) {
    const server = await servedBy(ancestor, place.hookEnv.PATH);
    if (server) return server;
  }
  const isInOtherTerminal = !!place.owner && !ancestor;
  return named ?? (isInOtherTerminal ? undefined : namedBy((await place.env()) ?? {}));
}

function namedBy({ TMUX = "", PATH = "" }: Record<string, string>): TmuxServer | undefined {
  const [, socket, pid] = /^(\/.*),(\d+),-?\d+$/s.exec(TMUX) ?? [];
  return socket ? connect(socket, Number(pid), PATH) : undefined;
}

async function servedBy({ pid, start }: ProcessInfo, agentsPath = ""): Promise<TmuxServer | undefined> {
  const key = `${pid} ${start}`;
  if (knownServers.has(key)) return knownServers.get(key);
  const { sockets, cwd = "/", executable } = await processes.openFiles(pid);
  if (!sockets[0]) return undefined;
  const path = [agentsPath, executable && dirname(executable)].filter(Boolean).join(":");
  const server = connect(resolve(cwd, sockets[0]), pid, path);
  knownServers.set(key, server);
  return server;
}

/** `PATH` leads to the tmux whose version matches the server's. Without -u, tmux prints tabs as underscores. */
const connect = (socket: string, pid: number, PATH: string): TmuxServer => ({
  socket,
  pid,
  tmux: (...args) => run("tmux", ["-u", "-S", socket, ...args], { env: { PATH } }),
});

/**
 * tmux has no format that tells of a popup, so this goes by processes: a popup's program is a child of the server that
 * has a terminal and is not a pane's.
 */
export function readPopups(server: number, panes: { pane_pid: string }[], table: ProcessTable) {
  const isPopup = ({ pid, parent, tty }: ProcessInfo) =>
    parent === server && !!tty && !panes.some(({ pane_pid }) => pane_pid === `${pid}`);
  return {
    /** Whether the process runs in a popup. */
    holds: async (pid: number) => (await table.lineage({ pid })).some(isPopup),
    /** On any client: which one cannot be told. */
    isAnyOpen: async () => (await table.children(server)).some(isPopup),
  };
}

export type Popups = ReturnType<typeof readPopups>;

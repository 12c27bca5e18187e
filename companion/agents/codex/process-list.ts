import { join, resolve } from "node:path";
import { realPath } from "../../system/files";
import { isTerminalDevice, type ProcessTable } from "../../system/processes";
import type { Caller } from "../kit/caller";
import type { Role } from "../observer";
import type { World } from "../world";
import { classify, NAME, type Program } from "./programs";

/** Keeps track of the Codex processes on this machine. Each is examined once, unless its role is still in doubt. */
export function createProcessList({ processes, isInRawMode }: World) {
  const programs = new Map<number, Program>();
  const isSplit = processes.splitsArguments;

  async function examine(process: Caller): Promise<Program | undefined> {
    const { pid, start } = process;
    if (programs.get(pid)?.start === start) return programs.get(pid);
    const byArguments = classify(process, { isSplit });
    if (!byArguments) return undefined;
    const { cwd, input, output, ports } = await processes.openFiles(pid);

    const hasTerminal = isTerminalDevice(input) && isTerminalDevice(output);
    const mayBeTui = isSplit && process.tty && byArguments.role !== "tui" && (hasTerminal || !cwd);
    // Only a foreground process counts: with a job in the background, it is the shell that set raw mode.
    const readsKeys = !!mayBeTui && hasTerminal && process.isInForeground && (await isInRawMode(input));
    // A TUI that is still starting has yet to take its terminal, and lsof can fail, so this verdict is not kept.
    if (mayBeTui && !readsKeys) return byArguments;

    const env = await processes.environment(pid);
    const home = env?.CODEX_HOME ?? (env?.HOME && join(env.HOME, ".codex"));
    // Skip another account's process, whose environment and folder are both hidden.
    const found = home || cwd ? classify(process, { isSplit, readsKeys }) : undefined;
    if (found) programs.set(pid, { ...found, ports, home: home && realPath(resolve(cwd ?? "/", home)) });
    return programs.get(pid);
  }

  return {
    /** What a process is, if it has been examined. */
    kindOf: (pid = 0) => programs.get(pid)?.role,

    /** A program that is not known to be Codex counts as a server, so that its terminal is not taken for the thread's. */
    async roleOf(caller: Caller): Promise<Role> {
      const { role = "daemon" } = (await examine(caller)) ?? classify(caller, { isSplit }) ?? {};
      if (role === "daemon") return "server";
      return role === "exec" ? "headless" : "terminal";
    },

    /** The live Codex processes. New ones are found only with `search`, which reads the whole process table. */
    async list(table: ProcessTable, search: boolean): Promise<Program[]> {
      const newcomers = (search ? await table.find(NAME) : undefined)?.filter(({ pid }) => !programs.has(pid)) ?? [];
      await Promise.all(newcomers.map(async (each) => examine({ ...each, args: await table.args(each.pid) })));
      for (const program of [...programs.values()]) {
        // A TUI opens its port a moment after it has started.
        const lacksPort = program.role === "tui" && !program.standalone && !program.ports?.length;
        if (search && lacksPort) program.ports = (await processes.openFiles(program.pid)).ports;
        const isGone = processes.isCheap ? (await table.probe(program)) === "gone" : !processes.exists(program.pid);
        if (isGone) programs.delete(program.pid);
      }
      return [...programs.values()];
    },
  };
}

export type ProcessList = ReturnType<typeof createProcessList>;

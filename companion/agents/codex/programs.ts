import { basename, join, resolve } from "node:path";
import { realPath } from "../../system/files";
import { pidExists, probe, processTable } from "../../system/processes";
import type { Caller } from "../caller";

/** A live Codex process. */
export interface Program {
  pid: number;
  start: string;
  startedAt?: number;
  /** An `app` is the private server of an editor or of the desktop app. */
  role: "tui" | "daemon" | "app" | "exec" | "other";
  home?: string;
  cwd?: string;
  /** It runs its threads itself, not in the daemon. */
  standalone?: boolean;
  /** It began with an existing thread: this one, or one that its arguments do not name. */
  resumes?: string | true;
}

const NAME = /^codex(-(x86_64|aarch64).*)?$/;
const TAKES_VALUE = /^(-[cimpsaC]|--(config|enable|disable|image|model|profile|sandbox|ask-for-approval|cd|add-dir))$/;
const NOT_A_TUI = /^(login|mcp|mcp-server|exec-server|remote-control|sandbox|queue|debug|doctor|update)$/;

/** Undefined for any other program. */
export function classify({ pid, start, startedAt, tty, args }: Caller, cwd?: string): Program | undefined {
  const own = args.slice(0, 3).findIndex((arg) => NAME.test(basename(arg)));
  if (own < 0) return undefined;
  const rest = args.slice(own + 1);
  const [command = "", subject] = rest.filter((arg, i) => !arg.startsWith("-") && !TAKES_VALUE.test(rest[i - 1] ?? ""));
  const has = (...options: string[]) => options.some((option) => rest.includes(option));
  const base = { pid, start, startedAt };

  if (/^(e|exec|review)$/.test(command)) return { ...base, role: "exec" };
  if (command === "app-server") {
    return { ...base, role: has("--managed-daemon", "--listen") ? "daemon" : subject ? "other" : "app" };
  }
  if (!tty || NOT_A_TUI.test(command) || has("--remote", "--cloud")) return { ...base, role: "other" };
  const chosen = rest.find((arg, i) => /^(-C|--cd)$/.test(rest[i - 1] ?? "") || arg.startsWith("--cd="));
  return {
    ...base,
    role: "tui",
    cwd: has("--worktree") || !cwd ? undefined : realPath(resolve(cwd, chosen?.replace(/^--cd=/, "") ?? "")),
    standalone: has("--no-daemon", "--dangerously-bypass-hook-trust"),
    resumes: command === "resume" ? (subject ?? true) : command === "agents" || undefined,
  };
}

/** Keeps track of the Codex processes on this machine. Each is examined once. */
export function createCensus() {
  const programs = new Map<number, Program>();

  async function examine(process: Caller): Promise<Program | undefined> {
    const known = programs.get(process.pid);
    if (known?.start === process.start) return known;
    if (!classify(process)) return undefined;
    const [cwd, env] = await Promise.all([processTable.cwd(process.pid), processTable.environment(process.pid)]);
    const home = env.CODEX_HOME ?? (env.HOME && join(env.HOME, ".codex"));
    // Another account's process hides both.
    const found = home || cwd ? classify(process, cwd) : undefined;
    if (found) programs.set(found.pid, { ...found, home: home && realPath(resolve(cwd ?? "/", home)) });
    return programs.get(process.pid);
  }

  async function discover(pid: number) {
    const found = await probe({ pid });
    if (typeof found === "object") await examine({ ...found, args: await processTable.args(pid) });
  }

  return {
    examine,
    /** Looks for new ones only if asked to, since that reads the whole process table. */
    async list(search: boolean): Promise<Program[]> {
      const pids = search ? await processTable.find(NAME) : undefined;
      await Promise.all(pids?.filter((pid) => !programs.has(pid)).map(discover) ?? []);
      for (const program of [...programs.values()]) {
        const isGone = processTable.cheap ? (await probe(program)) === "gone" : !pidExists(program.pid);
        if (isGone) programs.delete(program.pid);
      }
      return [...programs.values()];
    },
  };
}

export type Census = ReturnType<typeof createCensus>;

import { basename } from "node:path";
import type { Caller } from "../kit/caller";
import { parseCommandLine } from "../kit/command-line";
import type { LaunchRule } from "../kit/launch";

/** A live Codex process. */
export interface Program {
  pid: number;
  start: string;
  /** An `app` is the private server of an editor or of the desktop app. */
  role: "tui" | "daemon" | "app" | "exec" | "other";
  home?: string;
  /** The TCP ports that a TUI listens on, by one of which the daemon knows it. */
  ports?: number[];
  /** The TUI runs its threads itself, not in the daemon. */
  standalone?: boolean;
  /** The id of the thread that the TUI was started to resume. */
  resumes?: string;
}

export const NAME = /^codex(-(x86_64|aarch64).*)?$/;
const TAKES_VALUE =
  /^(-[cimpsaC]|--(config|enable|disable|image|model|local-provider|profile|sandbox|ask-for-approval|cd|add-dir|env))$/;
const RUNS_HEADLESS = /^(e|exec|review)$/;
const OPENS_A_THREAD = /^(resume|fork|agents)$/;
const NOT_A_TUI = /^(app-server|login|mcp|mcp-server|exec-server|remote-control|sandbox|queue|debug|doctor|update)$/;
const THREAD_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

interface Circumstances {
  /** The arguments came with the quotes dropped, so `codex "review the diff"` reads as `codex review the diff`. */
  isSplit?: boolean;
  /** The terminal is in raw mode, so this is a TUI, and a first word such as "review" belongs to its prompt. */
  readsKeys?: boolean;
}

/** Undefined for any other program. */
export function classify(caller: Caller, circumstances: Circumstances = {}): Program | undefined {
  const { pid, start, tty, args } = caller;
  if (![caller.command, ...args.slice(0, 3)].some((word) => NAME.test(basename(word)))) return undefined;
  const { options, operands } = readArguments(args, circumstances);
  const [command = "", subject] = operands;
  const has = (...names: string[]) => names.some((name) => options.has(name));
  const base = { pid, start };

  if (RUNS_HEADLESS.test(command)) return { ...base, role: "exec" };
  if (command === "app-server" && has("--managed-daemon", "--listen")) return { ...base, role: "daemon" };
  if (command === "app-server" && !subject) return { ...base, role: "app" };
  if (!tty || NOT_A_TUI.test(command) || has("--remote", "--cloud")) return { ...base, role: "other" };

  const standalone = has("--no-daemon", "--dangerously-bypass-hook-trust");
  return { ...base, role: "tui", standalone, resumes: command === "resume" ? subject : undefined };
}

function readArguments(args: string[], { isSplit, readsKeys }: Circumstances) {
  function startsPrompt(word: string, [command]: string[]): boolean {
    if (!isSplit || word.startsWith("-")) return false;
    if (command) return command !== "app-server" && !THREAD_ID.test(word);
    return !OPENS_A_THREAD.test(word) && (readsKeys || !(RUNS_HEADLESS.test(word) || NOT_A_TUI.test(word)));
  }
  return parseCommandLine(args, { program: NAME, takesValue: TAKES_VALUE, startsPrompt });
}

export const launchRule: LaunchRule = {
  program: /^codex(\.js|-(x86_64|aarch64).*)?$/,
  variables: /^(OPENAI_(API_KEY|BASE_URL)|CODEX_API_KEY)$/,
  flags: /^--(oss|search|no-daemon|strict-config)$/,
  values: /^(-[cmpsa]|--(config|enable|disable|model|local-provider|profile|sandbox|ask-for-approval|add-dir))$/,
  unsaved: TAKES_VALUE,
  operands: new RegExp(`${OPENS_A_THREAD.source}|${THREAD_ID.source}`),
};

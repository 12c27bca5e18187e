import { parseCommandLine, type Syntax } from "../kit/command-line";
import type { LaunchRule } from "../kit/launch";

export const PROGRAM = /^\.?opencode2?(\.exe)?$/;

const SYNTAX: Syntax = {
  program: PROGRAM,
  takesValue: /^(-[ms]|--(model|session|agent|log-level|port|hostname|mdns-domain|cors|replay-limit|server|dir))$/,
  startsPrompt: (word) => /^--prompt(=|$)/.test(word),
};

export interface Invocation {
  /** The subcommand, if it is one that runs or shows sessions. Undefined for the usual terminal interface. */
  command?: string;
  /** Other programs can connect to it, so its own terminal need not be the one that shows a session. */
  isShared: boolean;
  /** The value of `--dir`. */
  folder?: string;
}

export function readInvocation(args: string[]): Invocation {
  const { operands, options } = parseCommandLine(args, SYNTAX);
  const command = /^(run|serve|web|acp|attach|mini)$/.exec(operands[0] ?? "")?.[0];
  const isShared = command ? command === "serve" || command === "web" : options.has("--port");
  return { command, isShared, folder: options.get("--dir") };
}

/** The model and the mode belong to the conversation, so no option chooses them again. */
export const launchRule: LaunchRule = {
  program: PROGRAM,
  variables: /^(OPENCODE_(CONFIG\w*|PERMISSION)|XDG_(CONFIG|DATA)_HOME)$/,
  flags: /^--standalone$/,
  values: /^--server$/,
  unsaved: SYNTAX.takesValue,
};

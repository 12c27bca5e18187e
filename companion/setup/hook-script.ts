import { readFileSync } from "node:fs";
import { BeckonError } from "../../shared/errors";
import { defaultHome, type Paths } from "../../shared/paths";
import { AGENTS } from "../agents/index";
import type { HookCommand, HookSetup } from "../agents/install/plan";
import { readOrBeWary } from "../config/follow";
import { writeAtomically } from "../system/files";
import { asset } from "../system/release";
import { findProgram } from "../system/run";
import { TERMINAL_VARIABLES } from "../terminals/index";
import { configFileOf } from "./config-file";

const VARIABLES = [...TERMINAL_VARIABLES, ...AGENTS.flatMap(({ variables = [] }) => variables)].join(" ");

/** The command's text must never change: some agents tie their trust in a hook to that text. */
export function hookCommand(paths: Paths, agent: string): HookCommand {
  const script = paths.home === defaultHome() ? '"$HOME/.beckon/hook"' : `"${paths.hook.replace(/["$`\\]/g, "\\$&")}"`;
  return (event) => /* sh */ `/bin/sh ${script} ${agent} ${event} 2>/dev/null || cat >/dev/null`;
}

export function hookSetup(paths: Paths, agent: string): HookSetup {
  const { config } = readOrBeWary(configFileOf(paths));
  return { command: hookCommand(paths, agent), paths, variables: VARIABLES, isGuardOn: config["guard.enabled"] };
}

/** The script's template, with what each agent and each terminal needs filled in. */
export function hookScript(template = readFileSync(asset("hook.sh"), "utf8")): string {
  const values = {
    PRELUDES: AGENTS.flatMap(({ hookPrelude = [] }) => hookPrelude).join("\n"),
    VARIABLES,
  };
  return template.replace(/@(PRELUDES|VARIABLES)@/g, (_, name: keyof typeof values) => values[name]);
}

export const installHook = (paths: Paths): void => writeAtomically(paths.hook, hookScript(), 0o700);

export function requireCurl(): void {
  if (!findProgram("curl"))
    throw new BeckonError("no-curl", "curl was not found, and the hooks need it.", "Install curl.");
}

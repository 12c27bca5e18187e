import { basename } from "node:path";
import { isTerminalDevice } from "../../system/processes";
import type { Role } from "../observer";
import type { World } from "../world";
import type { Caller } from "./caller";

/** How to tell an agent's runs that have no terminal interface. */
export interface HeadlessRule {
  /** The name of the agent's executable or script. */
  program: RegExp;
  asksForHeadless(args: string[]): boolean;
}

/** For an agent that runs its hooks from the process in the terminal. */
export async function roleBy(rule: HeadlessRule, { pid, args }: Caller, { processes }: World): Promise<Role> {
  if (rule.asksForHeadless(args)) return "headless";
  if (!args.some((arg) => rule.program.test(basename(arg)))) return "terminal";
  // A prompt that is piped in makes the run headless, with no flag to say so.
  const { input } = await processes.openFiles(pid);
  return input === undefined || isTerminalDevice(input) ? "terminal" : "headless";
}

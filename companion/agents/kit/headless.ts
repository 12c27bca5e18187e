import { basename } from "node:path";
import { isTerminalDevice } from "../../system/processes";
import type { Role } from "../observer";
import type { World } from "../world";
import type { Caller } from "./caller";
import { parseCommandLine, type CommandLine, type Syntax } from "./command-line";

/** How to tell an agent's runs that have no terminal interface. */
export interface HeadlessRule extends Syntax {
  headlessOptions: string[];
  /** Whether a command line with none of those options is headless all the same. */
  isHeadless?(commandLine: CommandLine): boolean;
}

/** For an agent that runs its hooks from the process in the terminal. */
export async function roleBy(rule: HeadlessRule, { pid, args }: Caller, { processes }: World): Promise<Role> {
  const commandLine = parseCommandLine(args, rule);
  if (rule.headlessOptions.some((option) => commandLine.options.has(option))) return "headless";
  // Under a script name that is not known here, that name itself would pass for a prompt.
  if (!args.some((arg) => rule.program.test(basename(arg)))) return "terminal";
  if (rule.isHeadless?.(commandLine)) return "headless";
  // A prompt that is piped in makes the run headless, with no flag to say so.
  const { input } = await processes.openFiles(pid);
  return input === undefined || isTerminalDevice(input) ? "terminal" : "headless";
}

import { toProblem } from "../../shared/errors";
import { printable } from "../../shared/text";
import { colours, confirm, print } from "./output";

/** One change to the user's machine, announced before it is made. */
export interface Step {
  does: string;
  /** May return a remark for the user. */
  run(): string | void | Promise<string | void>;
  /** The steps after it make no sense if it fails. */
  vital?: boolean;
  /** Is asked about by itself. */
  optional?: boolean;
}

export async function agreeTo(
  command: string,
  steps: Step[],
  { yes, dryRun, byDefault }: { yes?: boolean; dryRun?: boolean; byDefault: boolean },
): Promise<boolean> {
  print(`${command} will:`);
  for (const { does, optional } of steps) print(`  - ${printable(does)}${optional && !yes ? " (if you want)" : ""}`);
  print();
  if (!dryRun && (yes || (await confirm("Go ahead?", byDefault)))) return true;
  print("Nothing was changed.");
  if (!dryRun) process.exitCode = 1;
  return false;
}

/** One step that fails does not hold back the others, but the exit status says so. */
export async function carryOut(steps: Step[], { yes }: { yes?: boolean }): Promise<void> {
  for (const { does, run, vital, optional } of steps) {
    if (optional && !yes && !(await confirm(`${does}?`, true))) continue;
    try {
      const remark = await run();
      print(`${colours.green("✓")} ${printable(does)}${remark ? `\n  ${printable(remark)}` : ""}`);
    } catch (error) {
      if (vital) throw error;
      const { message, remedy } = toProblem(error);
      print(`${colours.red("✗")} ${printable(`${does}\n  ${message}\n  ${remedy}`)}`);
      process.exitCode = 1;
    }
  }
}

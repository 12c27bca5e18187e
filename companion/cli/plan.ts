import type { Step } from "../../shared/steps";
import { BeckonError } from "../../shared/errors";
import { withoutDeclined } from "../../shared/manage";
import { beckonPaths } from "../../shared/paths";
import { printable } from "../../shared/text";
import { applySteps, type StepResult } from "../setup/apply";
import { toSteps } from "../setup/plans";
import { colours, confirm, print } from "./output";

export interface Consent {
  yes?: boolean;
  dryRun?: boolean;
}

/** Shows a plan, asks, and carries it out. Undefined if the user did not agree. A step that fails sets the exit status. */
export async function runPlan(title: string, steps: Step[], { yes, dryRun }: Consent, byDefault = true) {
  print(`${title} will:`);
  for (const { does, kind } of steps)
    print(`  - ${printable(does)}${kind === "optional" && !yes ? " (if you want)" : ""}`);
  print();
  if (dryRun || !(yes || (await confirm("Go ahead?", byDefault)))) {
    if (!dryRun) process.exitCode = 1;
    print("Nothing was changed.");
    return undefined;
  }
  const agreed = yes ? steps : await askAboutOptional(steps);

  const results: StepResult[] = [];
  for await (const result of applySteps(beckonPaths(), agreed)) {
    const { does, kind, remark, problem } = result;
    if (problem && kind === "vital") throw BeckonError.from(problem);
    if (problem) process.exitCode = 1;
    const lines = [does, remark, problem?.message, problem?.remedy].filter(Boolean);
    print(`${problem ? colours.red("✗") : colours.green("✓")} ${printable(lines.join("\n  "))}`);
    results.push(result);
    if (agreed[results.length]?.action.name === "import-extension") print("Building the Raycast extension...");
  }
  printLeftToDo(results);
  return results;
}

async function askAboutOptional(steps: Step[]): Promise<Step[]> {
  const declined: Step[] = [];
  for (const step of steps) {
    const isOpen = step.kind === "optional" && withoutDeclined(steps, declined).includes(step);
    if (isOpen && !(await confirm(`${printable(step.does)}?`, true))) declined.push(step);
  }
  return toSteps(beckonPaths(), withoutDeclined(steps, declined));
}

function printLeftToDo(results: StepResult[]): void {
  const tasks = new Set(results.flatMap(({ leftToDo }) => leftToDo ?? []));
  if (tasks.size) print("\nLeft for you:");
  for (const task of tasks) print(`  - ${printable(task)}`);
}

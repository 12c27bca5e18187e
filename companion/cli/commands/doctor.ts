import { repair } from "../../../shared/actions";
import type { Finding, Step } from "../../../shared/steps";
import { toProblem } from "../../../shared/errors";
import { beckonPaths, type Paths } from "../../../shared/paths";
import { printable } from "../../../shared/text";
import { diagnose, isBeforeSetup } from "../../setup/doctor";
import { planFor, toSteps } from "../../setup/plans";
import { callCompanion } from "../client";
import { colours, print, printJson } from "../output";
import { runPlan } from "../plan";

const MARKS = { ok: colours.green("✓"), note: colours.yellow("•"), problem: colours.red("✗") };

type Options = Partial<Record<"json" | "testAlert" | "fix" | "yes", boolean>>;

export async function doctor({ json, testAlert, fix, yes }: Options): Promise<void> {
  const paths = beckonPaths();
  if (fix) await mend(paths, yes);
  const sent = testAlert ? await sendTestAlert() : [];
  const known = await diagnose(paths);
  // A test that fails is also among the companion's own problems.
  const findings = [...known, ...sent.filter(({ message }) => !known.some((other) => other.message === message))];
  const ok = findings.every(({ level }) => level !== "problem");
  if (!ok) process.exitCode = 1;
  if (json) return printJson({ ok, findings });
  for (const { level, message, remedy } of findings) {
    print(`${MARKS[level]} ${printable(message)}${remedy ? `\n  ${colours.dim(printable(remedy))}` : ""}`);
  }
}

async function mend(paths: Paths, yes?: boolean): Promise<void> {
  const steps = await (isBeforeSetup(paths) ? planFor(paths, { name: "setup" }) : planRepairs(paths));
  if (steps.length && (await runPlan("Doctor", steps, { yes }))) print();
}

async function planRepairs(paths: Paths): Promise<Step[]> {
  const problems = (await diagnose(paths)).filter(({ level }) => level === "problem");
  const repairs = problems.flatMap(({ action }) => repair.safeParse(action).data ?? []);
  // Repairing the app restarts it too.
  const done = repairs.some(({ name }) => name === "repair-app") ? ["start", "restart"] : [];
  const drafts = repairs.filter(({ name }) => !done.includes(name)).map((action) => ({ action }));
  return toSteps(paths, drafts);
}

async function sendTestAlert(): Promise<Finding[]> {
  const topic = "notifications";
  try {
    await callCompanion("testAlert", {});
    const remedy = "If none appeared, check Do Not Disturb and the system's notification settings.";
    return [{ topic, level: "ok", message: "A test alert was sent.", remedy }];
  } catch (error) {
    const { message, remedy, advice, action } = toProblem(error);
    return [{ topic, level: "problem", message, remedy, advice, action }];
  }
}

import type { Jump } from "../../../shared/methods";
import { printable } from "../../../shared/text";
import { describeBack, describeJump, NOBODY_WAITS } from "../../../shared/wording";
import { callCompanion } from "../client";
import { printJson, printText } from "../output";

interface JumpOutput {
  json?: boolean;
  quiet?: boolean;
}

export async function focus(name: string, options: JumpOutput & { fromBanner?: boolean }): Promise<void> {
  const { id, title } = (await callCompanion("explain", { session: name })).session;
  const outcome = await callCompanion("focus", { session: id, fromBanner: options.fromBanner });
  report(outcome, describeJump(outcome, title), options);
}

export async function open(name: string, options: JumpOutput & { fromBanner?: boolean }): Promise<void> {
  const { fromBanner } = options;
  // A session that has ended has nothing to explain, and can still be opened.
  const { session } = (await callCompanion("explain", { session: name }).catch(() => undefined)) ?? {};
  const from = fromBanner ? undefined : process.pid;
  const outcome = await callCompanion("open", { session: session?.id ?? name, from, fromBanner });
  report(outcome, describeJump(outcome, session?.title ?? name), options);
}

export async function next(output: JumpOutput): Promise<void> {
  const outcome = await callCompanion("next", {});
  if (outcome.session) report(outcome, describeJump(outcome, outcome.session.title), output);
  else printOutcome(outcome, `${NOBODY_WAITS}.`, output);
}

export async function back(output: JumpOutput): Promise<void> {
  const outcome = await callCompanion("back", {});
  report(outcome, describeBack(outcome), output);
}

/** A jump that gets nowhere is a failure, whose reason is given even with --quiet. */
function report(outcome: Jump, words: string, output: JumpOutput): void {
  printOutcome(outcome, words, output);
  if (outcome.reached !== "none") return;
  if (output.quiet) console.error(printable(words));
  process.exitCode = 1;
}

function printOutcome(outcome: Jump, words: string, { json, quiet }: JumpOutput): void {
  if (json) printJson(outcome);
  else if (!quiet) printText(words);
}

import type { Jump, Result } from "../../shared/protocol";
import { printable } from "../../shared/text";
import { describeJump, NOBODY_WAITS } from "../../shared/wording";
import { print, printJson } from "./output";

export function reportJump(outcome: Jump, title: string, json?: boolean): void {
  if (json) printJson(outcome);
  else print(printable(describeJump(outcome, title)));
  if (outcome.reached === "none") process.exitCode = 1;
}

export function reportNext(outcome: Result<"next">, json?: boolean): void {
  if (outcome.session) reportJump(outcome, outcome.session.title, json);
  else if (json) printJson(outcome);
  else print(`${NOBODY_WAITS}.`);
}

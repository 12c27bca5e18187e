import { toProblem } from "../../../shared/errors";
import { tally } from "../../../shared/sessions";
import { describeCount, NO_COUNT } from "../../../shared/wording";
import { toScriptFilter } from "../alfred";
import { fetchSnapshot } from "../client";
import { print, printJson } from "../output";

export async function list({ json, alfred }: { json?: boolean; alfred?: boolean }): Promise<void> {
  // Alfred shows nothing of a script that fails.
  const asProblem = (error: unknown) => ({ sessions: [], problems: [toProblem(error)] });
  if (alfred) printJson(toScriptFilter(await fetchSnapshot().catch(asProblem)));
  else if (json) printJson(await fetchSnapshot());
  else print((await import("../table")).drawSnapshot(await fetchSnapshot()));
}

export async function count(): Promise<void> {
  try {
    const { sessions, ended } = await fetchSnapshot();
    const { waiting, unseen } = tally(sessions, ended);
    print(describeCount(waiting, unseen));
  } catch (error) {
    // A status bar shows only standard output.
    print(NO_COUNT);
    throw error;
  }
}

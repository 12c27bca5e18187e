import { showToast, Toast } from "@raycast/api";
import type { Change, Outcome } from "../../../shared/actions";
import { BeckonError } from "../../../shared/errors";
import { withToast } from "./feedback";
import { manage } from "./manage";

/** For an action that ends in a toast of its own, which takes this one's place. */
export const showProgress = (title: string) => showToast({ style: Toast.Style.Animated, title });

/** For an action that leaves Raycast, and so has no toast to end with unless it fails. */
export const withProgress = (title: string, action: () => Promise<unknown>) =>
  withToast(async () => {
    const toast = await showProgress(title);
    await action();
    await toast.hide();
  });

/** Throws the first failure, or else shows the last remark. */
export async function showOutcomes(title: string, outcomes: Outcome[]): Promise<void> {
  const { problem, snippet } = outcomes.find((each) => each.problem) ?? {};
  // The remedy holds the whole snippet, for which a toast has no room.
  if (problem && snippet)
    throw new BeckonError(problem.code, problem.message, "Choose Copy Snippet to make the change yourself.");
  if (problem) throw BeckonError.from(problem);
  await showToast({ style: Toast.Style.Success, title, message: outcomes.at(-1)?.remark });
}

/** Carries out an action whose title says all that it does, so that it needs no plan. */
export async function perform(action: Change, doing: string, done: string): Promise<void> {
  await showProgress(doing);
  await showOutcomes(done, await manage({ ask: "apply", steps: [{ action }] }));
}

import { Alert, Clipboard, confirmAlert, showHUD, showToast, Toast } from "@raycast/api";
import type { Change, Outcome } from "../../../shared/steps";
import { BeckonError, toProblem } from "../../../shared/errors";
import { manage } from "./manage";
import { describeFailure, explain } from "./remedies";

/** Shows an action's failure as a toast. For views, which stay open. */
export const withToast = (action: () => Promise<unknown>) => async (): Promise<void> => {
  try {
    await action();
  } catch (error) {
    const { message, remedy, fix } = explain(toProblem(error));
    const primaryAction = fix && { title: fix.title, onAction: withToast(fix.run) };
    await showToast({ style: Toast.Style.Failure, title: message, message: remedy, primaryAction });
  }
};

/** Shows an action's failure as a HUD. For the menu and the hotkey, which have no window. */
export const withHud = (action: () => Promise<unknown>) => async (): Promise<void> => {
  try {
    await action();
  } catch (error) {
    await showHUD(describeFailure(error));
  }
};

export const showSuccess = (title: string, message?: string) =>
  showToast({ style: Toast.Style.Success, title, message });

/** Unlike Action.CopyToClipboard, it leaves the window open. */
export async function copy(text: string, what: string): Promise<void> {
  await Clipboard.copy(text);
  await showSuccess(`Copied the ${what}`);
}

/** Asks before something that cannot be undone. `button` is the title of the button that goes ahead. */
export const confirmDestructive = (button: string, options: Alert.Options) =>
  confirmAlert({ ...options, primaryAction: { title: button, style: Alert.ActionStyle.Destructive } });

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
  await showSuccess(title, outcomes.at(-1)?.remark);
}

/** Carries out an action whose title says all that it does, so that it needs no plan. */
export async function perform(action: Change, doing: string, done: string): Promise<void> {
  await showProgress(doing);
  await showOutcomes(done, await manage({ ask: "apply", steps: [{ action }] }));
}

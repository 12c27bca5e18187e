import { showHUD, showToast, Toast } from "@raycast/api";
import { toProblem } from "../../../shared/errors";
import type { Answer, Ended, Row } from "../../../shared/protocol";
import { describeAnswered } from "../../../shared/wording";
import { announceJump } from "./announce-jump";
import { ask } from "./companion";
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

export const jumpTo = async ({ id, title }: Row): Promise<void> =>
  announceJump(await ask("focus", { session: id }), title);

/** Opens a terminal for a session that has none, or resumes one that has ended. */
export const openSession = async ({ id, title }: Row | Ended): Promise<void> =>
  announceJump(await ask("open", { session: id }), title);

/** The toast names the session, since the selection has moved on by then. */
export async function sendAnswer(row: Row, request: string, answer: Answer): Promise<void> {
  const title = describeAnswered(answer, await ask("answer", { request, ...answer }));
  await showToast({ style: Toast.Style.Success, title, message: row.title });
}

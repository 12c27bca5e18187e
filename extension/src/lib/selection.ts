import type { Ask } from "../../../shared/methods";
import { fieldsOf } from "../../../shared/text";
import { ask } from "./companion";

/**
 * Holds back the alerts of the session that the user is looking at, or with no session, lets them come. Call it only
 * on the user's own act: Raycast does not tell when its window closes, so the companion lets a selection run out.
 */
export async function select(session?: string): Promise<void> {
  // A failure costs no more than a banner.
  await ask("select", { session }).catch(() => {});
}

/** As `ask`, for something that the user does to the session that is on the screen. */
export const actOn: Ask = (method, params) => {
  void select(String(fieldsOf(params).session));
  return ask(method, params);
};

import { resolve } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { ObserverContext } from "../legacy";
import { rowId } from "../kit/claims";
import { filesIn } from "./events";
import type { Event, Payload } from "./payload";

/** A hook cannot make Codex ask the user, so a file conflict raises an alert instead. */
export async function guardPatch(
  event: Event,
  payload: Payload,
  at: number,
  { guard, warn, sessions }: ObserverContext,
) {
  const { command: patch } = fieldsOf(payload.tool_input);
  const session = rowId("codex", payload.session_id);
  if (payload.tool_name !== "apply_patch" || typeof patch !== "string" || !sessions.get(session)) return;
  const files = filesIn(patch).map((file) => resolve(payload.cwd ?? "/", file));
  if (event === "PostToolUse") await guard.wrote(session, files, at);
  const reason = event === "PreToolUse" && (await guard.check(session, files, at));
  if (reason) warn(session, "File conflict", reason);
}

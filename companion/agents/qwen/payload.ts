import * as z from "zod";
import { firstItems, id, lenient, name, text } from "../kit/fields";
import { sessionPayload } from "../kit/session-hooks";

/** The hook after a tool that works is left out: `UserPromptSubmit` follows each batch of tools, and tells as much. */
export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PermissionRequest",
  "Notification",
  "PreToolUse",
  "PostToolUseFailure",
  "Stop",
  "StopFailure",
  "SubagentStop",
] as const;

export const payload = sessionPayload.extend({
  /** Set on a subagent's events. */
  agent_id: name,
  timestamp: lenient(z.iso.datetime().transform(Date.parse)),
  prompt_id: name,
  permission_mode: name,
  submitted_prompt: text,
  message: text,
  last_assistant_message: text,
  background_tasks: lenient(firstItems(z.object({ id, status: name }))),
});
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number] };

/** The prompt as typed, where Qwen Code knows that. Undefined for the empty prompt that follows a batch of tools. */
export const promptOf = ({ prompt, submitted_prompt: typed }: Signal): string | undefined =>
  typed || prompt || undefined;

import * as z from "zod";
import { firstItems, id, lenient, name, path, text, toolCall } from "../kit/fields";

/** The hooks after a tool are left out: `UserPromptSubmit` follows each batch of tools, and tells as much. */
export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PermissionRequest",
  "Notification",
  "PreToolUse",
  "Stop",
  "StopFailure",
  "SubagentStop",
] as const;

export const payload = toolCall.extend({
  session_id: id,
  /** Set on a subagent's events. */
  agent_id: name,
  timestamp: lenient(z.iso.datetime().transform(Date.parse)),
  cwd: path,
  transcript_path: path,
  source: name,
  reason: name,
  prompt: text,
  submitted_prompt: text,
  message: text,
  notification_type: name,
  last_assistant_message: text,
  background_tasks: lenient(firstItems(z.object({ id, status: name }))),
});
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number] };

/** The prompt as typed, where Qwen Code knows that. Undefined for the empty prompt that follows a batch of tools. */
export const promptOf = ({ prompt, submitted_prompt: typed }: Signal): string | undefined =>
  typed || prompt || undefined;

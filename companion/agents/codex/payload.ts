import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { firstItems, id, name, oneOf, path, text, toolCall } from "../kit/fields";

export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PreCompact",
  "PostCompact",
  "SubagentStop",
  "Stop",
  "Interrupt",
] as const;
export type Event = (typeof EVENTS)[number];
export const isEvent = oneOf(EVENTS);

export const payload = toolCall.extend({
  session_id: id,
  turn_id: name,
  agent_id: name,
  cwd: path,
  transcript_path: path,
  trigger: name,
  prompt: text,
  last_assistant_message: text,
});
export type Payload = z.infer<typeof payload> & { event: Event };

/** What the `notify` program is given. It needs no trust, but only ever reports the end of a turn. */
export const notification = z.object({
  type: name,
  "thread-id": id,
  "turn-id": name,
  cwd: path,
  client: name,
  "input-messages": firstItems(z.string()).catch([]),
  "last-assistant-message": text,
});
export type Notification = z.infer<typeof notification> & { event: "notify" };

/** `home` is the Codex home of the process that sent it. */
export type Signal = (Payload | Notification) & { home: string };

const titleReply = z.strictObject({ title: z.string() });

/** `notify` also fires for subagents, which have no client, and for the hidden thread that writes a title. */
export const isOfConversation = (notice: z.infer<typeof notification>): boolean =>
  notice.type === "agent-turn-complete" &&
  notice.client !== undefined &&
  !notice["input-messages"][0]?.startsWith("Generate a concise, single-line task title") &&
  !titleReply.safeParse(parseJson(notice["last-assistant-message"] ?? "")).success;

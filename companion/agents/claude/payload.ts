import * as z from "zod";

/** Tool events fire often and are not awaited. They may arrive after the events that follow them. */
export const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"] as const;

export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  ...TOOL_EVENTS,
  "PermissionRequest",
  "Elicitation",
  "ElicitationResult",
  "Notification",
  "Stop",
  "StopFailure",
  "Interrupt",
  "SubagentStop",
  "PreCompact",
  "PostCompact",
] as const;
export type Event = (typeof EVENTS)[number];

export const isEvent = (name: string): name is Event => EVENTS.some((event) => event === name);

/** A field that a later version gives another shape must not cost the whole event. */
export const lenient = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
const text = lenient(z.string());
const name = lenient(z.string().min(1).max(256));

const toolCall = z.object({ tool_name: name, tool_use_id: name, tool_input: z.unknown().optional() });
export type ToolCall = z.infer<typeof toolCall>;

/** Whatever is not named here, tool output above all, is dropped on arrival. */
export const payload = toolCall.extend({
  session_id: z.string().min(1).max(256),
  prompt_id: name,
  agent_id: name,
  cwd: lenient(z.string().startsWith("/").max(4096)),
  source: name,
  reason: name,
  trigger: name,
  prompt: text,
  message: text,
  notification_type: name,
  mcp_server_name: name,
  last_assistant_message: text,
  tool_calls: lenient(z.array(toolCall)),
  background_tasks: lenient(z.array(z.object({ type: name, status: name }))),
});
export type Payload = z.infer<typeof payload>;

/** Cursor runs Claude Code's hooks, with payloads of its own. */
export const foreignPayload = z.object({ cursor_version: z.string() });

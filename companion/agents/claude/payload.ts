import * as z from "zod";
import { firstItems, id, lenient, list, name, oneOf, path, text, toolCall } from "../kit/fields";
import type { Hook } from "../observer";
import { usage } from "./figures";
import type { PidFile } from "./pid-file";

/** Tool events fire often and are not awaited, so they may arrive late. Where it can, the mod sends them instead. */
export const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"] as const;

export const WRITE_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];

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

/** What fires no hook, and only a mod tells: see `turn-events.ts` and `subagent-answers.ts` in `inside/`. */
const MOD_EVENTS = [
  "HandOver",
  "Retry",
  "Response",
  "TurnComplete",
  "Measure",
  "SubagentDialog",
  "SubagentDialogEnd",
] as const;
export type ModEvent = (typeof MOD_EVENTS)[number];
export const isModEvent = oneOf(MOD_EVENTS);

export type Event = (typeof EVENTS)[number] | ModEvent;

export const isEvent = oneOf<Event>([...EVENTS, ...MOD_EVENTS]);

export const payload = toolCall.extend({
  session_id: id,
  prompt_id: name,
  agent_id: name,
  agent_type: name,
  /** The mod sends this in place of a huge input. */
  file_path: path,
  teammate_name: name,
  /** The hook of a teammate in a pane that has been passed on as `SubagentStop`. */
  ended_by: name,
  cwd: path,
  transcript_path: path,
  model: name,
  permission_mode: name,
  usage: lenient(usage),
  /** From the mod: `focused`, `blurred`, or `unknown` until the terminal has reported either. */
  focus: name,
  source: name,
  reason: name,
  trigger: name,
  prompt: text,
  message: text,
  notification_type: name,
  mcp_server_name: name,
  last_assistant_message: text,
  permission_suggestions: lenient(list(z.unknown())),
  tool_calls: lenient(firstItems(toolCall)),
  background_tasks: lenient(firstItems(z.object({ type: name, status: name, description: text }))),
  session_crons: lenient(firstItems(z.object({ next_fire_at: lenient(z.number()) }))),
  /** Of a tool's output, only the word that it has started a teammate is read. */
  tool_response: lenient(z.object({ status: z.literal("teammate_spawned"), name: id, tmux_pane_id: name })),
});
export type Payload = z.infer<typeof payload>;

/** A hook that tells of a conversation's state. `file` is its process's pid file, if that is on the same conversation. */
export interface EventSignal extends Pick<Hook, "env" | "late"> {
  event: Event;
  payload: Payload;
  file?: PidFile;
}

export type Signal =
  | EventSignal
  /** The hook before a write, which can have Claude Code ask the user first. */
  | { event: "Guard"; payload: Payload; isHeadless: boolean };

/** Cursor runs Claude Code's hooks, with payloads of its own. */
export const foreignPayload = z.object({ cursor_version: z.string() });

export const pidOf = ({ CLAUDE_PID: pid = "" }: Record<string, string>): number | undefined =>
  /^[1-9]\d{0,8}$/.test(pid) ? Number(pid) : undefined;

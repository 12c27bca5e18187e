import * as z from "zod";
import { id, lenient, name, path, text, toolCall } from "../kit/fields";

export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "BeforeAgent",
  "AfterAgent",
  "BeforeTool",
  "AfterTool",
  "Notification",
] as const;

const details = z.object({
  type: name,
  title: text,
  command: text,
  filePath: text,
  fileDiff: text,
  planPath: text,
  serverName: text,
  toolName: text,
  prompt: text,
});

export const payload = toolCall.extend({
  session_id: id,
  cwd: path,
  transcript_path: path,
  reason: name,
  source: name,
  prompt: text,
  prompt_response: text,
  notification_type: name,
  tool_response: lenient(z.object({ error: z.unknown().optional() })),
  details: details.catch({}),
});
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number] };

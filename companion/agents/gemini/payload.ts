import * as z from "zod";
import { lenient, name, text } from "../kit/fields";
import { sessionPayload } from "../kit/session-hooks";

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

export const payload = sessionPayload.extend({
  prompt_response: text,
  message: text,
  tool_response: lenient(z.object({ error: z.unknown().optional() })),
  details: details.catch({}),
});
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number] };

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

/** A command that fails is no error of its tool's, which only tells the model the exit code. */
const outcome = z
  .object({ error: z.unknown().optional(), llmContent: text })
  .transform(({ error, llmContent = "" }) => ({ hasFailed: !!error || /^Exit Code: [1-9]/m.test(llmContent) }));

export const payload = sessionPayload.extend({
  prompt_response: text,
  message: text,
  tool_response: lenient(outcome),
  details: details.catch({}),
});
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number] };

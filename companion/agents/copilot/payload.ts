import * as z from "zod";
import { id, lenient, name, path, text } from "../kit/fields";

/** The two hooks before a tool are left out: they can deny it, and the session's log tells all that they do. */
export const EVENTS = [
  "sessionStart",
  "sessionEnd",
  "userPromptSubmitted",
  "notification",
  "postToolUse",
  "agentStop",
  "errorOccurred",
] as const;

/** A session's id is also the name of its folder. */
export const sessionId = id.regex(/^[\w-]+$/);

export const payload = z.object({
  sessionId,
  /** Set on a subagent's events, whose `sessionId` is the subagent's own. */
  agentId: name,
  timestamp: lenient(z.number()),
  cwd: path,
  source: name,
  prompt: text,
  initialPrompt: text,
  message: text,
  notification_type: name,
  errorContext: name,
  error: lenient(z.object({ message: text })),
});
/** `folder` is the config folder of the process that sent the hook. */
export type Signal = z.infer<typeof payload> & { event: (typeof EVENTS)[number]; folder: string };

/** Copilot CLI prompts itself in the user's name when a background command or subagent ends. */
export const isTyped = ({ prompt }: Signal): boolean => !prompt?.startsWith("<system_notification>");

/** Undefined where the hook has a template in place of what was typed, as in plan mode. The log has the user's words. */
export const promptOf = (given: Signal): string | undefined =>
  isTyped(given) && !/^\[\[[A-Z]+\]\]/.test(given.prompt ?? "") ? given.prompt : undefined;

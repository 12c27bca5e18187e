// What the plugin in `inside/` and the companion say to each other. The plugin imports only the types.
import * as z from "zod";
import { firstItems, id, lenient, list, name, path, text } from "../kit/fields";
import { form } from "./forms";

const permission = z.object({
  name,
  patterns: z.array(z.string()).catch([]),
  /** What "always" would allow, and whether that outlasts OpenCode's process. */
  always: list(z.string()).catch([]),
  isRuleSaved: z.boolean().catch(false),
  metadata: z.unknown().optional(),
});
export type Permission = z.infer<typeof permission>;

/** Has a `permission`, the `questions` of OpenCode 1, or a `form` of OpenCode 2. */
const request = z.object({
  id,
  outlivesTurn: lenient(z.boolean()),
  permission: lenient(permission),
  questions: z.unknown().optional(),
  form: lenient(form),
});
export type Asked = z.infer<typeof request>;

const tool = z.object({
  name,
  /** The files that a patch names. */
  patched: firstItems(z.string()),
  /** Only the start of each text. */
  input: z.record(z.string(), z.string()),
  todos: z.unknown().optional(),
});
export type ToolCall = z.infer<typeof tool>;

const amount = lenient(z.number().nonnegative());
const figures = z.object({ model: name, mode: name, contextPercent: amount, costUsd: amount });
export type Figures = z.infer<typeof figures>;

const ending = z.object({ reason: z.enum(["finished", "failed", "interrupted"]), reply: text });
export type Ending = z.infer<typeof ending>;

const event = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["described", "turn-started", "request-closed", "leaving", "deleted"]) }),
  z.object({ type: z.literal("turn-ended"), ending }),
  z.object({ type: z.literal("request-opened"), request }),
  z.object({ type: z.literal("tool-started"), call: id, owner: name, tool }),
  z.object({ type: z.literal("tool-ended"), call: id, ok: z.boolean() }),
]);
export type Event = z.infer<typeof event>;

/** An event of a server's, with all that holds of its conversation afterwards. So a lost report is made up for by the next. */
export const report = z.object({
  conversation: id,
  /** The name under which the plugin waits for orders. It counts its reports in `serial`. */
  listener: id,
  serial: z.number(),
  /** Names the process even if it cannot be looked up, as when it has exited. */
  pid: lenient(z.int().positive()),
  isBusy: z.boolean(),
  /** Those of subagents too. */
  requests: firstItems(z.object({ id, kind: z.enum(["permission", "question"]) })),
  /** The model's last request has failed, and the next is due at `nextAt`. */
  retry: lenient(z.object({ reason: text, nextAt: lenient(z.number()) })),
  figures: lenient(figures),
  serverUrl: lenient(z.string().regex(/^https?:\/\/\S+$/)),
  cwd: path,
  title: text,
  event: lenient(event),
});
export type Report = z.infer<typeof report>;

/** What a terminal shows. OpenCode 2 has `tabs`. OpenCode 1 lists the conversations that it `left` while they were at work. */
export const terminalView = z.object({ listener: id, front: name, tabs: list(id).catch([]), left: list(id).catch([]) });
export type TerminalView = z.infer<typeof terminalView>;

/** The result of the order to read. */
export const exchange = z.object({ prompt: text, reply: text }).catch({});
export type Exchange = z.infer<typeof exchange>;

export type Decision = "once" | "always" | "reject";

/** The user's answer, in OpenCode's terms. */
export interface Given {
  decision: Decision;
  message?: string;
  /** For each of OpenCode 1's questions. */
  answers?: string[][];
  /** For each field of a form. */
  values?: Record<string, unknown>;
}

/** The result of the order to answer: OpenCode has taken it, or its terminal had approved or answered the request first. */
export type Receipt = "taken" | "approved" | "answered";

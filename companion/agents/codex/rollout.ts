import * as z from "zod";
import { parseJson } from "../../../shared/text";
import type { Exchange } from "../commands";
import { lenient, name, path, text, type ToolCall } from "../kit/fields";
import { contentText, lastExchange, readEnd } from "../kit/transcript";
import { readablePrompt } from "./async-question";

const KINDS = [
  "session_meta",
  "turn_context",
  "task_started",
  "item_completed",
  "task_complete",
  "turn_aborted",
  "call",
] as const;

const line = z.object({
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  type: z.string(),
  payload: z.object({
    type: name,
    turn_id: name,
    cwd: path,
    source: z.unknown().optional(),
    originator: name,
    thread_source: name,
    forked_from_id: name,
    approvals_reviewer: name,
    model: name,
    collaboration_mode_kind: name,
    turn_attribution: lenient(z.object({ turn_trigger: name })),
    item: lenient(z.object({ type: name, id: name, status: name, text })),
    name,
    call_id: name,
    arguments: text,
    last_agent_message: text,
    error: lenient(z.object({ message: text })),
  }),
});

/** One line of a thread's rollout file. */
export type Entry = z.infer<typeof line>["payload"] & { kind: (typeof KINDS)[number]; at: number };

/** Tested on the start of a line, to avoid parsing the many long lines that are of no interest. */
const WANTED =
  /"(session_meta|turn_context|task_started|task_complete|turn_aborted|Plan|UserMessage|(function|custom_tool)_call)"/;

/** Only the rollout tells that a tool has failed. That can be far into the line. */
const FAILED = /"status":"(failed|declined)"/;

const isWanted = (line: string) => WANTED.test(line.slice(0, 512)) || FAILED.test(line);

export const hasFailed = ({ item }: Entry): boolean => item?.status === "failed" || item?.status === "declined";

export const endsTurn = ({ kind }: Entry): boolean => kind === "task_complete" || kind === "turn_aborted";

export function parseRollout(lines: string[]): Entry[] {
  return lines.flatMap((each) => {
    const parsed = isWanted(each) ? line.safeParse(parseJson(each)).data : undefined;
    const type = parsed?.type === "event_msg" ? parsed.payload.type : parsed?.type;
    const isCall = type === "response_item" && parsed?.payload.type?.endsWith("_call");
    const kind = isCall ? "call" : KINDS.find((known) => known === type);
    return parsed && kind ? [{ ...parsed.payload, kind, at: parsed.timestamp }] : [];
  });
}

export const callOf = ({ name, call_id, arguments: input = "" }: Omit<Entry, "kind" | "at">): ToolCall => ({
  tool_name: name,
  tool_use_id: call_id,
  tool_input: parseJson(input),
});

export const lastCallsIn = (rollout?: string): ToolCall[] =>
  readEnd(rollout, /"function_call"/, line).map(({ payload }) => callOf(payload));

const message = z.object({
  payload: z.object({ item: z.object({ type: z.enum(["UserMessage", "AgentMessage"]), content: contentText }) }),
});

export const exchangeIn = (rollout?: string): Exchange =>
  lastExchange(
    readEnd(rollout, /"(User|Agent)Message"/, message).map(({ payload: { item } }) => ({
      by: item.type === "UserMessage" ? "user" : "agent",
      text: readablePrompt(item.content ?? ""),
    })),
  );

const indexLine = z.object({ id: z.string(), thread_name: z.string() });

/** The latest name that these lines of session_index.jsonl give a thread. */
export function parseName(lines: string[], thread: string): string | undefined {
  const named = indexLine.safeParse(parseJson(lines.findLast((each) => each.includes(thread)) ?? "")).data;
  return named?.id === thread ? named.thread_name : undefined;
}

/** A thread's id is a UUID of version 7, which begins with the time at which it was made. */
export function birthOf(thread: string): number | undefined {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(thread) ?? [];
  return high ? parseInt(high + low, 16) : undefined;
}

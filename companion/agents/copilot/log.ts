import * as z from "zod";
import { parseJson } from "../../../shared/text";
import type { Exchange } from "../commands";
import type { AgentEvent } from "../events";
import { id, lenient, name, text } from "../kit/fields";
import { lastExchange, readEnd, type Utterance } from "../kit/transcript";
import type { World } from "../world";
import { createBranchFilter } from "./branches";

const flag = lenient(z.boolean());

const tokens = lenient(z.number());
const usage = z.object({ model: name, interactionType: name, inputTokens: tokens, maxPromptTokens: tokens });

/** A line of a session's `events.jsonl`, which also has the lines of its subagents. Tool output is dropped here. */
const entry = z.object({
  type: id,
  timestamp: z.iso.datetime().transform(Date.parse),
  agentId: name,
  data: z.object({
    content: text,
    /** Set on a message that the user did not type. */
    source: name,
    isAutopilotContinuation: flag,
    toolRequests: lenient(z.array(z.unknown()).transform(({ length }) => length)),
    toolCallId: name,
    toolName: name,
    mcpServerName: name,
    arguments: z.unknown().optional(),
    requestId: name,
    permissionRequest: z.unknown().optional(),
    promptRequest: z.unknown().optional(),
    resolvedByHook: flag,
    success: flag,
    shellExecution: lenient(z.object({ exitCode: z.number() })),
    result: lenient(z.object({ kind: name })),
    message: text,
    agentMode: name,
    newMode: name,
    newModel: name,
    usage: lenient(usage),
    /** The result of a task in autopilot. */
    summary: text,
    /** What a stop hook has decided. */
    output: lenient(z.object({ decision: name, reason: text })),
  }),
});
export type Entry = z.infer<typeof entry>;

/** The log also repeats each hook's payload and the system prompt. Of those, only the stop hooks are worth parsing. */
const STOP_HOOK = String.raw`hook\.(start|end)".{0,100}"hookType":"agentStop"`;
const WANTED = new RegExp(
  String.raw`"type":"(user\.message|abort"|(assistant|tool|permission|subagent|session)\.|${STOP_HOOK})`,
);
const SPOKEN = new RegExp(String.raw`"type":"((user|assistant)\.message"|session\.task_complete"|${STOP_HOOK})`);

export const isPrompt = ({ type, agentId, data }: Entry): boolean =>
  type === "user.message" && !agentId && !data.source && !data.isAutopilotContinuation;

/** What an entry tells of the main agent's mode, model and context. */
export function figuresIn({ type, agentId, data: { agentMode, newMode, newModel, usage } }: Entry): AgentEvent[] {
  const mode = type === "session.start" ? "interactive" : (newMode ?? agentMode);
  if (agentId) return [];
  if (mode) return [{ type: "noted", notes: { mode } }];
  if (newModel) return [{ type: "noted", notes: { model: newModel } }];
  if (usage?.interactionType !== "conversation-agent") return [];
  const { model, inputTokens: used, maxPromptTokens: limit } = usage;
  return [{ type: "noted", notes: { model, contextPercent: used && limit ? (100 * used) / limit : undefined } }];
}

const parse = (line: string) => (WANTED.test(line) && entry.safeParse(parseJson(line)).data) || [];

/** Follows one process's part of a log, which does not exist until the first prompt. `onGrowth` asks for a `read`. */
export function followLog(file: string, files: World["files"], onGrowth: () => void) {
  const ownLines = createBranchFilter();
  let unread: string[] = [];
  let lastSize = 0;
  const tail = files.tail(file, (lines) => {
    unread = unread.concat(lines);
    onGrowth();
  });

  /** The entries since the last read. `wasRewound`: Copilot CLI has taken a prompt back, and cut it from the file. */
  function read(promptedAt: string | undefined): { entries: Entry[]; wasRewound: boolean } {
    const size = files.sizeOf(file) ?? lastSize;
    const wasRewound = size < lastSize;
    lastSize = size;
    tail.read();
    return { entries: ownLines(unread.splice(0), promptedAt).flatMap(parse), wasRewound };
  }

  return { read, close: tail.close };
}

/** The words with which a stop hook has sent the agent back. They are then logged as if the user had typed them. */
export const objectionIn = ({ type, data: { output } }: Entry): string | undefined =>
  type === "hook.end" && output?.decision === "block" ? (output.reason ?? "") : undefined;

export function exchangeIn(log?: string): Exchange {
  const entries = readEnd(log, SPOKEN, entry).filter(({ agentId }) => !agentId);
  const objections = entries.map(objectionIn);
  return lastExchange(
    entries.flatMap((each): Utterance[] => {
      const { summary, content: text = summary ?? "" } = each.data;
      if (each.type !== "user.message") return [{ by: "agent", text }];
      return isPrompt(each) && !objections.includes(text) ? [{ by: "user", text }] : [];
    }),
  );
}

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { orUndefined } from "../../../shared/errors";
import type { Exchange } from "../commands";
import { summariseTool } from "../kit/describe";
import { firstItems, lenient, name, type ToolCall } from "../kit/fields";
import { contentText, lastExchange, readEnd, type Utterance } from "../kit/transcript";

const MESSAGE = /"type":"(user|assistant)"/;
const flag = lenient(z.boolean());

/** What Claude Code writes in the user's name: commands, their output, notifications and the mark of an interrupt. */
const NOT_TYPED = /^(<(command-|local-command-|bash-|task-notification|system-reminder)|\[Request interrupted)/;

const utterance = z.object({
  type: z.enum(["user", "assistant"]),
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: z.object({ content: contentText }),
});

const block = z.object({
  type: name,
  id: name,
  name,
  input: z.unknown().optional(),
  tool_use_id: name,
  is_error: flag,
});
const blocks = z
  .object({ message: z.object({ content: firstItems(block) }) })
  .transform(({ message }) => message.content);

const namesIn = (folder: string) => orUndefined(() => readdirSync(folder)) ?? [];

/** A transcript is filed under its project's folder name, which Claude Code rewrites and shortens, so it is searched for. */
export function findTranscript(configFolders: string[], conversation: string): string | undefined {
  if (conversation.includes("/")) return undefined;
  return configFolders
    .flatMap((folder) => namesIn(join(folder, "projects")).map((project) => join(folder, "projects", project)))
    .map((project) => join(project, `${conversation}.jsonl`))
    .find(existsSync);
}

export function exchangeIn(transcript?: string): Exchange {
  const call = callsIn(transcript).findLast(({ isSettled }) => !isSettled);
  return { ...wordsIn(transcript), activity: call && summariseTool(call.tool_name, call.tool_input) };
}

const wordsIn = (transcript?: string): Exchange =>
  lastExchange(
    readEnd(transcript, MESSAGE, utterance).flatMap(
      ({ type, message: { content: text = "" }, ...flags }): Utterance[] => {
        const isAside = Object.values(flags).some(Boolean) || (type === "user" && NOT_TYPED.test(text));
        return isAside ? [] : [{ by: type === "user" ? "user" : "agent", text }];
      },
    ),
  );

const ending = z.object({ isSidechain: flag, message: z.object({ stop_reason: name }) });

/** Whether the main agent's last message is one that ends its turn. */
export const endsAtRest = (transcript?: string): boolean =>
  readEnd(transcript, MESSAGE, ending).findLast(({ isSidechain }) => !isSidechain)?.message.stop_reason === "end_turn";

/** The tool calls at the end of a transcript. One that has a result is settled: it has run, or was refused. */
export function callsIn(transcript?: string): (ToolCall & { isSettled: boolean; hasFailed: boolean })[] {
  const all = readEnd(transcript, /"tool_(use|result)"/, blocks).flat();
  const results = new Map(all.map((each) => [each.tool_use_id, each]));
  return all
    .filter(({ type, id }) => type === "tool_use" && id)
    .map(({ id, name, input }) => ({
      tool_use_id: id,
      tool_name: name,
      tool_input: input,
      isSettled: results.has(id),
      hasFailed: !!results.get(id)?.is_error,
    }));
}

const hookDecision = z.object({
  attachment: z.object({ type: z.literal("hook_permission_decision"), toolUseID: name }),
});

/** The ids of the settled calls that a hook allowed or denied. */
export const decidedByHook = (transcript?: string) =>
  readEnd(transcript, /"hook_permission_decision"/, hookDecision).map(({ attachment }) => attachment.toolUseID);

export function subagentTranscripts(transcript = ""): string[] {
  const folder = join(transcript.replace(/\.jsonl$/, ""), "subagents");
  return transcript ? namesIn(folder).map((file) => join(folder, file)) : [];
}

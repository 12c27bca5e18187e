import * as z from "zod";
import type { Exchange } from "../commands";
import type { AgentEvent } from "../events";
import { firstItems, lenient, name, text } from "../kit/fields";
import { lastExchange, parseLines, readEnd, type Utterance } from "../kit/transcript";

const record = z.object({
  type: z.enum(["user", "assistant"]),
  /** Set on what Qwen Code tells the model in the user's name, and on a prompt that was typed during a turn. */
  subtype: name,
  systemPayload: lenient(z.object({ displayText: text })),
  message: z.object({ parts: firstItems(z.object({ text, thought: lenient(z.boolean()) })) }),
});

function toUtterance({ type, subtype, systemPayload, message }: z.infer<typeof record>): Utterance {
  // Such a message holds the prompt with a preface for the model.
  if (subtype === "mid_turn_user_message") return { by: "user", text: systemPayload?.displayText ?? "" };
  const spoken = subtype ? [] : message.parts.flatMap(({ text, thought }) => (thought ? [] : (text ?? [])));
  return { by: type === "user" ? "user" : "agent", text: spoken.join("") };
}

const modelCall = z.object({
  timestamp: z.iso.datetime().transform(Date.parse),
  systemPayload: z.object({ uiEvent: z.object({ prompt_id: name, error_message: text }) }),
});

/**
 * How each request to the model for this prompt has ended. If an error is fatal, a hook soon ends the turn.
 * After a restart the prompt's id is unknown, and the turn's start stands in for it.
 */
export function attemptsIn(lines: string[], prompt: string | undefined, startedAt = 0): AgentEvent[] {
  return parseLines(lines, /"qwen-code\.api_(error|response)"/, modelCall).flatMap(
    ({ timestamp: at, systemPayload: { uiEvent } }): AgentEvent[] => {
      const { prompt_id: id, error_message: reason } = uiEvent;
      if (prompt ? id !== prompt : at < startedAt) return [];
      return [reason ? { type: "retrying", reason, at } : { type: "activity", at }];
    },
  );
}

const reply = z.object({
  model: z.string(),
  usageMetadata: lenient(z.object({ totalTokenCount: z.number() })),
  contextWindowSize: lenient(z.number().positive()),
});

export function figuresIn(lines: string[]): AgentEvent[] {
  const last = parseLines(lines, /"type":"assistant"/, reply).at(-1);
  if (!last) return [];
  const { model, usageMetadata: usage, contextWindowSize: size } = last;
  return [{ type: "noted", notes: { model, contextPercent: usage && size && (100 * usage.totalTokenCount) / size } }];
}

export const exchangeIn = (transcript?: string): Exchange =>
  lastExchange(readEnd(transcript, /"type":"(user|assistant)"/, record).map(toUtterance));

import * as z from "zod";
import type { Exchange } from "../commands";
import { lenient, name } from "../kit/fields";
import { contentText, lastExchange, parseLines, readEnd, type Utterance } from "../kit/transcript";

const message = z.object({
  id: name,
  type: name,
  timestamp: lenient(z.iso.datetime().transform(Date.parse)),
  content: contentText,
  model: name,
  /** What the user typed, where the model was given something else, such as the words of a stop hook. */
  displayContent: contentText,
});
type Message = z.infer<typeof message>;

/** A line of the chat recording: a message, or the word that some were taken back, as after Esc. */
const line = message.extend({
  $rewindTo: name,
  $patch: lenient(z.object({ removeIds: lenient(z.array(z.string())) })),
});

export type Line = z.infer<typeof line>;

const WANTED = /"type":"|"\$(rewindTo|patch)"/;
/** What Gemini CLI tells the model in the user's name. */
const NOT_TYPED = /^\s*(<(session|hook)_context>|System: )/;

export const parseRecording = (lines: string[]): Line[] => parseLines(lines, WANTED, line);

export function exchangeIn(transcript?: string): Exchange {
  let messages: Message[] = [];
  for (const { $rewindTo, $patch, ...written } of readEnd(transcript, WANTED, line)) {
    if ($rewindTo) messages = before(messages, $rewindTo);
    else if ($patch) messages = messages.filter(({ id = "" }) => !$patch.removeIds?.includes(id));
    else messages.push(written);
  }
  return lastExchange(messages.flatMap(toUtterance));
}

/** A message that is not found is in the part of the file that was not read, so all of these came after it. */
function before(messages: Message[], id: string): Message[] {
  const index = messages.findIndex((each) => each.id === id);
  return index < 0 ? [] : messages.slice(0, index);
}

function toUtterance({ type, content = "", displayContent: text = content }: Message): Utterance[] {
  if (type === "gemini") return [{ by: "agent", text }];
  return type === "user" && !NOT_TYPED.test(text) ? [{ by: "user", text }] : [];
}

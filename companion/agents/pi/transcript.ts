import * as z from "zod";
import type { Exchange } from "../commands";
import { contentText, lastExchange, readEnd } from "../kit/transcript";

const SPEAKERS = { user: "user", assistant: "agent" } as const;

const entry = z.object({ message: z.object({ role: z.enum(["user", "assistant"]), content: contentText }) });

export function exchangeIn(transcript?: string): Exchange {
  const entries = readEnd(transcript, /"role":"(user|assistant)"/, entry);
  return lastExchange(entries.map(({ message: { role, content = "" } }) => ({ by: SPEAKERS[role], text: content })));
}

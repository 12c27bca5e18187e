import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { tailFile } from "../../system/tail";
import type { Exchange } from "../commands";
import { firstItems, lenient, text } from "./fields";

/** One thing that the user or the agent said. */
export interface Utterance {
  by: "user" | "agent";
  text: string;
}

/** A message's content as text, whether it is a string or a list of blocks. Blocks with no text are left out. */
export const contentText = lenient(
  z.union([
    z.string(),
    firstItems(z.object({ text })).transform((blocks) => blocks.flatMap(({ text }) => text ?? []).join("\n\n")),
  ]),
);

/** The lines that fit the schema, from the end of a JSON Lines file. `mark` spares the parsing of the other lines. */
export function readEnd<T>(file: string | undefined, mark: RegExp, schema: z.ZodType<T>): T[] {
  if (!file?.endsWith(".jsonl")) return [];
  let lines: string[] = [];
  const tail = tailFile(file, (read) => (lines = read));
  tail.read();
  tail.close();
  return parseLines(lines, mark, schema);
}

export const parseLines = <T>(lines: string[], mark: RegExp, schema: z.ZodType<T>): T[] =>
  lines.flatMap((line) => (mark.test(line) ? (schema.safeParse(parseJson(line)).data ?? []) : []));

/** The last prompt, and the agent's last words after it. */
export function lastExchange(utterances: Utterance[]): Exchange {
  const spoken = utterances.filter(({ text }) => text.trim());
  const last = spoken.at(-1);
  const prompts = spoken.filter(({ by }) => by === "user");
  return {
    firstPrompt: prompts[0]?.text,
    prompt: prompts.at(-1)?.text,
    reply: last?.by === "agent" ? last.text : undefined,
  };
}

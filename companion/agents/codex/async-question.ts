// A question that Codex asks without stopping is no request of the daemon's. Its answer is a prompt of a special form.
import * as z from "zod";
import type { Answer, Offer } from "../../../shared/methods";
import { parseJson } from "../../../shared/text";
import type { Request } from "../../sessions/evidence";
import { firstItems } from "../kit/fields";
import { ASYNC_QUESTION } from "./describe";

const TAG = "send_user_message_question_reply";
const TAGGED = new RegExp(`^<${TAG}>([^]*)</${TAG}>$`);

const replies = firstItems(z.object({ question: z.string(), answer: z.string() }));

export const isAsyncQuestion = ({ kind, unwitnessed }: Request): boolean => kind === "question" && !!unwitnessed;

/** The prompt that Codex's own question box would send. */
export function promptFor(call: string, { questions }: Offer, { choices = [] }: Answer): string {
  const answers = questions.map(({ question }, i) => ({
    answer: [choices[i]].flat().join(", "),
    question,
    questionItemId: JSON.stringify([ASYNC_QUESTION, call, i]),
  }));
  return `<${TAG}>\n${JSON.stringify(answers)}\n</${TAG}>`;
}

/** A prompt as the terminal shows it. */
export function readablePrompt(prompt: string): string {
  const answers = replies.safeParse(parseJson(TAGGED.exec(prompt)?.[1] ?? "")).data;
  return answers?.map(({ question, answer }) => `Re: ${question}\n${answer}`).join("\n\n") ?? prompt;
}

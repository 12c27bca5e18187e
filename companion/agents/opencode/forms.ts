import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import type { Offer } from "../../../shared/methods";
import { describeMessage, describeQuestions, type Description } from "../kit/describe";
import { lenient, list, text } from "../kit/fields";

const option = z.object({ value: z.string(), label: z.string(), description: text });
const field = z.looseObject({
  key: z.string(),
  type: z.string(),
  title: text,
  description: text,
  url: text,
  options: lenient(list(option)),
  custom: lenient(z.boolean()),
});
type Field = z.infer<typeof field>;

/** How OpenCode 2 asks for anything but a permission: the agent's questions, or what an MCP server wants to know. */
export const form = z.object({
  title: text,
  metadata: lenient(z.object({ kind: text, server: text, message: text })),
  fields: list(field).catch([]),
});
type Form = z.infer<typeof form>;

const ANSWERABLE_TYPES = ["string", "multiselect", "boolean", "number", "integer"];
/** Rules that only OpenCode's own dialog can check. */
const RULES = /^(when|hidden|format|pattern|(min|max)(imum|Length|Items))$/;
const YES_OR_NO: Field["options"] = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];

const optionsOf = ({ type, options = [] }: Field) => (type === "boolean" ? YES_OR_NO : options);

function questionsIn({ metadata, fields }: Form): Offer["questions"] {
  return fields.map((each) => {
    const { key, type, title, description, url } = each;
    // The title of the agent's own question is only a heading for its tab.
    const words = metadata?.kind === "question" && description ? [description] : [title, description, url];
    const options = optionsOf(each).map(({ label, description }) => ({ label, description }));
    return { question: words.filter(Boolean).join(": ") || key, multiple: type === "multiselect", options };
  });
}

export function describeForm(asked: Form): Description {
  const questions = describeQuestions({ questions: questionsIn(asked) });
  const { kind, server, message = asked.title } = asked.metadata ?? {};
  if (kind === "question") return questions;
  const heading = describeMessage("question", message, server);
  return { ...heading, parts: [...heading.parts, ...questions.parts] };
}

/** None if the form can only be dismissed from outside. */
export function answerableQuestions(asked: Form): Offer["questions"] {
  const isPlain = (each: Field) =>
    ANSWERABLE_TYPES.includes(each.type) && !Object.keys(each).some((name) => RULES.test(name));
  return asked.fields.every(isPlain) ? questionsIn(asked) : [];
}

/** The answer as OpenCode takes it. Throws where OpenCode would refuse it. */
export function fillIn({ fields }: Form, choices: (string | string[])[]) {
  const entries = fields.map((each, i) => {
    const values = [choices[i] ?? []].flat().map((choice) => valueOf(each, choice, i + 1));
    return [each.key, each.type === "multiselect" ? values : values[0]] as const;
  });
  return Object.fromEntries(entries);
}

function valueOf(asked: Field, choice: string, position: number): string | number | boolean {
  const refusal = (wanted: string) =>
    new BeckonError("bad-answer", `Question ${position} does not take that answer.`, `Give ${wanted}.`);
  const options = optionsOf(asked);
  const value = options.find(({ label }) => label === choice)?.value;
  if (value === undefined && options.length && !asked.custom)
    throw refusal(`one of: ${options.map(({ label }) => label).join(", ")}`);
  if (asked.type === "boolean") return value === "true";
  if (asked.type === "number" && !Number.isFinite(Number(choice))) throw refusal("a number");
  if (asked.type === "integer" && !Number.isSafeInteger(Number(choice))) throw refusal("a whole number");
  return asked.type === "number" || asked.type === "integer" ? Number(choice) : (value ?? choice);
}

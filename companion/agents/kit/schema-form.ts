import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import type { Answer, Offer } from "../../../shared/methods";
import { list, MAX_ITEMS } from "./fields";

/** What an MCP server asks for, in the form that an agent's own questions take. */
export interface SchemaForm {
  questions: Offer["questions"];
  /** The `content` that the server is to get. Throws if its schema refuses a choice, and never quotes that choice. */
  fillIn(choices: NonNullable<Answer["choices"]>): Record<string, Value>;
}
type Value = string | number | boolean | string[];

const bound = z.number().optional();
const titled = list(z.strictObject({ const: z.string(), title: z.string().optional() })).optional();
const listed = { enum: list(z.string()).optional(), oneOf: titled, anyOf: titled };

/** Strict, since a keyword that is not named here may be a rule that an answer would break. */
const field = z.strictObject({
  type: z.enum(["string", "number", "integer", "boolean", "array"]),
  title: z.string().optional(),
  description: z.string().optional(),
  default: z.unknown().optional(),
  ...listed,
  enumNames: list(z.string()).optional(),
  items: z.strictObject({ type: z.literal("string").optional(), ...listed }).optional(),
  format: z.enum(["email", "uri", "date", "date-time", "password"]).optional(),
  writeOnly: z.boolean().optional(),
  minLength: bound,
  maxLength: bound,
  minimum: bound,
  maximum: bound,
  minItems: bound,
  maxItems: bound,
});
type Field = z.infer<typeof field>;

const requestedSchema = z.strictObject({
  $schema: z.string().optional(),
  type: z.literal("object"),
  title: z.string().optional(),
  description: z.string().optional(),
  additionalProperties: z.boolean().optional(),
  properties: z.record(z.string(), field),
  required: list(z.string()).default([]),
});

/** Every question needs an answer, so an optional field has this among its options. */
const LEAVE_EMPTY = "Leave empty";
const YES_OR_NO = [
  { label: "Yes", value: true },
  { label: "No", value: false },
];

/** Undefined for a schema that cannot be drawn or checked in full, which is left to the terminal. */
export function readSchemaForm(schema: unknown): SchemaForm | undefined {
  const form = requestedSchema.safeParse(schema).data;
  if (!form) return undefined;
  const fields = Object.entries(form.properties).map(([key, rules]) => ({
    key,
    rules,
    isOptional: !form.required.includes(key),
  }));
  if (fields.length > MAX_ITEMS || !fields.every(({ rules }) => canDraw(rules))) return undefined;

  return {
    questions: fields.map(({ key, rules, isOptional }) => toQuestion(key, rules, isOptional)),
    fillIn(choices) {
      const entries = fields.flatMap(({ key, rules, isOptional }, i) => {
        const given = [choices[i] ?? []].flat();
        const isLeftEmpty = isOptional && given.join() === LEAVE_EMPTY;
        return isLeftEmpty ? [] : [[key, valueOf(rules, given, i + 1)] as const];
      });
      return Object.fromEntries(entries);
    },
  };
}

function optionsOf(rules: Field): { label: string; value: string | boolean }[] {
  if (rules.type === "boolean") return YES_OR_NO;
  const { enum: values = [], anyOf, oneOf = anyOf } = rules.items ?? rules;
  if (oneOf) return oneOf.map(({ const: value, title }) => ({ label: title ?? value, value }));
  return values.map((value, i) => ({ label: rules.enumNames?.[i] ?? value, value }));
}

/** A choice names its option by the label, so the labels must differ. */
function canDraw(rules: Field): boolean {
  const labels = optionsOf(rules).map(({ label }) => label);
  if (rules.type === "array" && !labels.length) return false;
  return new Set([...labels, LEAVE_EMPTY]).size === labels.length + 1;
}

function toQuestion(key: string, rules: Field, isOptional: boolean): Offer["questions"][number] {
  const { title = key, description, type, format, writeOnly } = rules;
  const labels = optionsOf(rules).map(({ label }) => label);
  return {
    question: description ? `${title}: ${description}` : title,
    multiple: type === "array",
    options: (isOptional ? [...labels, LEAVE_EMPTY] : labels).map((label) => ({ label })),
    secret: format === "password" || writeOnly || undefined,
  };
}

function valueOf(rules: Field, given: string[], position: number): Value {
  const refusal = (remedy: string) =>
    new BeckonError("bad-answer", `Question ${position} does not take that answer.`, `${remedy}.`);
  const options = optionsOf(rules);
  const isNumeric = rules.type === "number" || rules.type === "integer";
  const values = given.map((choice) => {
    if (!options.length) return isNumeric ? Number(choice) : choice;
    const option = options.find(({ label }) => label === choice);
    if (!option) throw refusal(`Give one of: ${options.map(({ label }) => label).join(", ")}`);
    return option.value;
  });
  if (isNumeric && !values.every(Number.isFinite)) throw refusal("Give a number");

  const check = z.fromJSONSchema({ ...rules, default: undefined });
  const { data, error } = check.safeParse(rules.type === "array" ? values : values[0]);
  if (error) throw refusal(error.issues.map(({ message }) => message).join(". "));
  return data as Value;
}

import * as z from "zod";
import type { Offer, RequestPart } from "../../../shared/methods";
import type { RequestKind } from "../../../shared/protocol";
import { excerpt, fieldsOf, parseJson } from "../../../shared/text";
import type { Request } from "../../sessions/evidence";
import { plainExcerpt } from "../../sessions/reply";
import { firstItems, MAX_ITEMS, text } from "./fields";

/** One line for a row, and the whole request for the detail view. */
export interface Description extends Pick<Request, "kind" | "tool" | "writes" | "isPartial"> {
  summary: string;
  parts: RequestPart[];
}

/** The longest text that is rewritten line by line, which takes many times the text's size in memory. */
export const MAX_REWRITTEN = 1_000_000;

/** Tools of any agent or MCP server tend to give their input these names. The first one present goes in the summary. */
const SUBJECTS = ["command", "file_path", "filePath", "url", "query", "pattern", "path", "description"];
const USUAL_ROLES: Roles = { file_path: "path", notebook_path: "path", content: "change", diff: "change" };

const FORMATS = new Map(Object.entries({ command: "shell", diff: "diff" } as const));

/** What each field of a tool's input is, by its name. */
type Roles = Record<string, "command" | "path" | "change" | "patch">;

/** Every field of the input becomes a part, so that nothing that is being asked for goes unseen. */
export function describeTool(
  tool = "A tool",
  input: unknown,
  known: { subject?: string; roles?: Roles } = {},
): Description {
  const fields = fieldsOf(input);
  const roles = new Map(Object.entries({ ...USUAL_ROLES, ...known.roles }));
  const names = Object.keys(fields);
  const entries =
    names.length > MAX_ITEMS ? [["input", fields] as const] : names.map((name) => [name, fields[name]] as const);
  const parts = entries.flatMap(([name, value]) => (value === undefined ? [] : toPart(name, value, roles.get(name))));
  return { kind: "permission", summary: summariseTool(tool, fields, known.subject), tool: excerpt(tool), parts };
}

/** Such as `Bash: npm test`. */
export function summariseTool(tool = "A tool", input: unknown, given?: string): string {
  const subject = given ?? SUBJECTS.map((name) => fieldsOf(input)[name]).find((value) => typeof value === "string");
  return excerpt(subject ? `${tool}: ${subject}` : tool);
}

/** Says first, and in the summary, that a request grants more than it seems to. */
export const withWarning = ({ parts, summary, ...rest }: Description, label: string, text: string): Description => ({
  ...rest,
  summary: excerpt(`${label}: ${summary}`),
  parts: [{ label, format: "text", text, role: "warning" }, ...parts],
});

/** For the agent's own shell tool. Another tool may have a `command` that no shell runs. */
export const SHELL = { roles: { command: "command" } } as const;

const option = z.union([
  z.string().transform((label) => ({ label })),
  z.object({ label: z.string(), description: text }),
]);
const flag = z.boolean().catch(false);
const question = z.object({
  question: text,
  title: text,
  multiSelect: flag,
  multiple: flag,
  options: firstItems(option).catch([]),
});

/** The questions in a tool's input. Each agent has its own names for the same few fields. */
export function questionsOf(input: unknown): Offer["questions"] {
  const asked = firstItems(question).catch([]).parse(fieldsOf(input).questions);
  return asked.map(({ title = "", question = title, multiSelect, multiple, options }) => ({
    question,
    multiple: multiSelect || multiple,
    options,
  }));
}

export function describeQuestions(input: unknown): Description {
  const asked = questionsOf(input);
  const isPartial = input === undefined || hasTooMany(input) || undefined;
  if (!asked.length) return { ...describeTool("A question", input), kind: "question", isPartial };
  const parts = asked.map(({ question, options }): RequestPart => {
    const choices = options.map(({ label, description }) => `- ${[label, description].filter(Boolean).join(": ")}`);
    return { label: "Question", format: "text", text: [question, ...choices].join("\n") };
  });
  return { kind: "question", parts, summary: excerpt(asked.map(({ question }) => question).join(" ")), isPartial };
}

function hasTooMany(input: unknown): boolean {
  const questions = [fieldsOf(input).questions].flat();
  const lists = [questions, ...questions.map((each) => fieldsOf(each).options)];
  return lists.some((each) => Array.isArray(each) && each.length > MAX_ITEMS);
}

export const describePlan = (plan: string): Description => ({
  kind: "plan",
  summary: plainExcerpt(plan),
  parts: [{ label: "Plan", format: "markdown", text: plan }],
});

export const describeMessage = (kind: RequestKind, message = "", from?: string): Description => ({
  kind,
  summary: excerpt(from ? `${from}: ${message}` : message),
  tool: from && excerpt(from),
  parts: [{ label: "Message", format: "text", text: message }],
});

/** An error's message. Some errors hold the API's whole JSON response, with the message inside. */
export function causeOf(text = ""): string {
  const response = fieldsOf(parseJson(text));
  const { message } = fieldsOf(response.error ?? response);
  return typeof message === "string" ? message : text;
}

function toPart(name: string, value: unknown, role?: string): RequestPart {
  const label = excerpt(name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));
  if (typeof value !== "string") {
    // Indenting multiplies the size of what is deeply nested.
    const compact = JSON.stringify(value);
    return { label, format: "json", text: compact.length > 100_000 ? compact : JSON.stringify(value, null, 2) };
  }
  return { label, format: FORMATS.get(name) ?? "text", text: value, role };
}

import * as z from "zod";
import type { RequestKind, RequestPart } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import type { ToolCall } from "./payload";

export interface Description {
  kind: RequestKind;
  summary: string;
  parts: RequestPart[];
}

const questions = z.object({
  questions: z
    .array(
      z.object({
        question: z.string(),
        options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
      }),
    )
    .min(1),
});

const fields = z.record(z.string(), z.unknown()).catch({});

/** The input that says most about a call, whatever the tool. */
const SUBJECTS = ["command", "file_path", "notebook_path", "url", "query", "pattern", "path", "description"];

export const kindOf = (tool?: string): RequestKind =>
  tool === "AskUserQuestion" ? "question" : tool === "ExitPlanMode" ? "plan" : "permission";

/** One line for a row, and the whole request for the detail view. */
export function describeCall({ tool_name: tool = "A tool", tool_input }: ToolCall): Description {
  const kind = kindOf(tool);
  const input = fields.parse(tool_input);

  const asked = kind === "question" && questions.safeParse(input).data?.questions;
  if (asked) {
    const parts = asked.map(({ question, options }): RequestPart => {
      const choices = options.map(({ label, description }) => `- ${[label, description].filter(Boolean).join(": ")}`);
      return { label: "Question", format: "text", text: [question, ...choices].join("\n") };
    });
    return { kind, parts, summary: excerpt(asked.map(({ question }) => question).join(" ")) };
  }
  if (kind === "plan" && typeof input.plan === "string") {
    const summary = excerpt(input.plan.replace(/^#+ /gm, ""));
    return { kind, summary, parts: [{ label: "Plan", format: "text", text: input.plan }] };
  }
  const subject = SUBJECTS.map((name) => input[name]).find((value) => typeof value === "string");
  return { kind, summary: excerpt(subject ? `${tool}: ${subject}` : tool), parts: partsOf(input) };
}

/** Every field of the input, so that nothing that is being asked for goes unseen. */
function partsOf(input: Record<string, unknown>): RequestPart[] {
  const { old_string: before, new_string: after, ...others } = input;
  if (typeof before !== "string" || typeof after !== "string") return Object.entries(input).map(toPart);
  const text = `${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}`;
  return [...Object.entries(others).map(toPart), { label: "Change", format: "diff", text }];
}

function toPart([name, value]: [string, unknown]): RequestPart {
  const label = excerpt(name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));
  if (typeof value !== "string") return { label, format: "json", text: JSON.stringify(value, null, 2) };
  return { label, format: name === "command" ? "shell" : "text", text: value };
}

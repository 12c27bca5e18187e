import * as z from "zod";
import { fieldsOf } from "../../../shared/text";
import { describePlan, describeQuestions, describeTool, SHELL, withWarning, type Description } from "../kit/describe";
import { lenient, list, name, text } from "../kit/fields";

const permission = z.object({
  kind: name,
  intention: text,
  warning: text,
  fullCommandText: text,
  fileName: text,
  diff: text,
  path: text,
  url: text,
  toolName: name,
  args: z.unknown().optional(),
  requestSandboxBypass: lenient(z.boolean()),
  requestSandboxPermissive: lenient(z.boolean()),
  requestSandboxBypassReason: text,
});

const pathPrompt = z.object({ kind: z.literal("path"), paths: list(z.string()) });

/** A request to leave the sandbox or the allowed folders says so first, since it looks like any command, edit or fetch. */
export function describePermission(request: unknown, prompt?: unknown): Description {
  const given = permission.safeParse(request).data ?? {};
  const paths = pathPrompt.safeParse(prompt).data?.paths;
  const action = describeAction(given, request);
  const described = paths ? withWarning(action, "Outside its folders", paths.join("\n")) : action;
  if (!given.requestSandboxBypass) return described;
  const label = given.requestSandboxPermissive ? "With the sandbox loosened" : "Outside the sandbox";
  return withWarning(described, label, given.requestSandboxBypassReason ?? "No reason is given.");
}

function describeAction(given: z.infer<typeof permission>, request: unknown): Description {
  const { kind, intention: description, warning, fullCommandText: command, fileName, diff, path, url } = given;
  if (kind === "shell") return describeTool("Shell", { command, description, warning }, SHELL);
  if (kind === "write") return describeTool("Edit", { file_path: fileName, diff });
  if (kind === "read") return describeTool("Read", { file_path: path });
  if (kind === "url") return describeTool("Fetch", { url, description });
  if (given.args !== undefined) return describeTool(given.toolName, given.args);
  return describeTool(given.toolName ?? kind, { ...fieldsOf(request), kind: undefined, toolCallId: undefined });
}

const choices = lenient(list(z.string()));

/** `ask_user` takes a form, or in its older shape one question with its choices. */
const form = z.object({
  message: text,
  requestedSchema: lenient(z.object({ properties: z.record(z.string(), z.object({ title: text, enum: choices })) })),
  question: text,
  choices,
});

export function describeForm(input: unknown): Description {
  const { message, question = message, choices: options, requestedSchema } = form.safeParse(input).data ?? {};
  const fields = Object.entries(requestedSchema?.properties ?? {}).map(([key, field]) => ({
    question: field.title ?? key,
    options: field.enum,
  }));
  if (!question) return describeQuestions(input);
  if (fields.length < 2)
    return describeQuestions({ questions: [{ question, options: fields[0]?.options ?? options }] });
  return describeQuestions({ questions: [{ question }, ...fields] });
}

/** The dialog that a tool shows for as long as it runs, if it is such a tool. */
export function describeDialog(tool: string | undefined, input: unknown): Description | undefined {
  const { summary } = fieldsOf(input);
  if (tool === "exit_plan_mode") return describePlan(typeof summary === "string" ? summary : "");
  return tool === "ask_user" ? describeForm(input) : undefined;
}

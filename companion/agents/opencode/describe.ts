import type { RequestKind } from "../../../shared/protocol";
import { fieldsOf } from "../../../shared/text";
import { describeQuestions, describeTool, SHELL, type Description } from "../kit/describe";
import { describeForm } from "./forms";
import type { Asked, Permission } from "./reports";

/** Only the `kind` is sure to be known of a request whose report was cut short. */
export function describeRequest(asked: Asked, kind?: RequestKind): Description {
  if (asked.form) return describeForm(asked.form);
  return kind === "permission"
    ? describePermission(asked.permission ?? {})
    : describeQuestions({ questions: asked.questions });
}

function describePermission({ name, patterns = [], metadata }: Partial<Permission>): Description {
  const fields = { ...fieldsOf(metadata) };
  const { command, filepath, diff } = fields;
  const subject = typeof command === "string" ? command : patterns.join(" ");
  // Leave out what is shown already: patterns that are part of the command or the path, and a diff's header.
  const shown = [command, filepath].find((value) => typeof value === "string");
  if (!patterns.every((pattern) => shown?.includes(pattern))) fields.patterns = patterns;
  const header = `Index: ${shown}\n${"=".repeat(67)}\n--- ${shown}\n+++ ${shown}\n`;
  if (typeof diff === "string" && diff.startsWith(header)) fields.diff = diff.slice(header.length);
  const roles = name === "bash" || name === "shell" ? SHELL.roles : ({ filepath: "path" } as const);
  return describeTool(name, fields, { subject, roles });
}

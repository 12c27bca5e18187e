import { resolve } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { Request } from "../../sessions/evidence";
import type { Tool } from "../events";
import { describeTool, questionsOf, SHELL, summariseTool, type Description } from "../kit/describe";
import type { ToolCall } from "../kit/fields";
import { filesInPatch } from "../kit/patch";
import { toolFrom } from "../kit/tools";

export const QUESTION = "request_user_input";
export const ASYNC_QUESTION = "request_user_input_async";
export const TERMINAL_INPUT = "write_stdin";
export const NO_DAEMON = "That session does not run in Codex's daemon, which is the only way in for Beckon.";
export const FROM_SUBAGENT =
  "A subagent is asking, and its dialog would stay on the screen after an answer from Beckon.";

const TOOLS = { execute: ["Bash"], edit: ["apply_patch"], read: [] };

/** A patch's paths start from the folder of the agent that made it, which for a subagent may not be the session's. */
export function toolOf({ tool_name: name, tool_input: input, cwd }: ToolCall & { cwd?: string }): Tool {
  const tool = toolFrom(TOOLS, name, input);
  const { command: patch } = fieldsOf(input);
  if (tool.kind !== "edit" || typeof patch !== "string") return tool;
  const named = filesInPatch(patch);
  const summary = summariseTool(name, {}, named.join(", "));
  return { ...tool, summary, files: named.map((file) => resolve(cwd ?? "/", file)) };
}

export function describeCall({ tool_name: tool, tool_input: input }: ToolCall): Description {
  const { command: patch, ...others } = fieldsOf(input);
  if (tool === "Bash") return describeTool(tool, input, SHELL);
  if (tool !== "apply_patch" || typeof patch !== "string") return describeTool(tool, input);
  const subject = filesInPatch(patch).join(", ");
  return describeTool(tool, { ...others, diff: patch }, { subject, roles: subject ? { diff: "patch" } : {} });
}

/** The input is quoted, as in Codex's own dialog, so that an Enter or a control key in it shows. */
export function describeInput(input: unknown, program?: string): Description {
  const { chars, sandbox_permissions, additional_permissions } = fieldsOf(input);
  const quoted = JSON.stringify(chars);
  const fields = { input: quoted, goes_to: program, sandbox_permissions, additional_permissions };
  return describeTool("Input to a terminal", fields, { subject: quoted });
}

export function offerFor({ kind }: Pick<Description, "kind">, input: unknown): Pick<Request, "offer" | "wasOffered"> {
  const decisions = kind === "question" ? [] : ["allow", "deny"];
  const questions = kind === "question" ? questionsOf(input) : [];
  return { offer: { decisions, takesMessage: false, modes: [], questions }, wasOffered: true };
}

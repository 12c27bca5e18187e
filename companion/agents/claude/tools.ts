import { resolve } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { Tool } from "../events";
import { describePlan, describeQuestions, describeTool, MAX_REWRITTEN, SHELL, type Description } from "../kit/describe";
import type { ToolCall } from "../kit/fields";
import { toolFrom } from "../kit/tools";
import { WRITE_TOOLS, type Payload } from "./payload";

const QUESTION = "AskUserQuestion";
const PLAN = "ExitPlanMode";

const TOOLS = { execute: ["Bash"], edit: WRITE_TOOLS, read: ["Read"] };

export function toolOf({ tool_name: name, tool_input: input, file_path, cwd = "/" }: Payload): Tool {
  const tool = toolFrom(TOOLS, name, input ?? { file_path });
  // A subagent can have a folder of its own.
  return { ...tool, files: tool.files.map((file) => resolve(cwd, file)) };
}

export function describeCall({ tool_name: tool, tool_input: input }: ToolCall): Description {
  if (tool === QUESTION) return describeQuestions(input);
  if (tool === PLAN) return describeProposal(input);
  const { old_string: before, new_string: after, ...others } = fieldsOf(input);
  if (typeof before === "string" && typeof after === "string" && before.length + after.length <= MAX_REWRITTEN) {
    const { parts, ...edit } = describeTool(tool, { ...others, replace_all: others.replace_all || undefined });
    const text = `${before.replace(/^/gm, "-")}\n${after.replace(/^/gm, "+")}`;
    const replaces = { passage: before, everywhere: others.replace_all === true };
    const writes =
      typeof others.file_path === "string" ? { file: others.file_path, content: after, replaces } : undefined;
    return { ...edit, writes, parts: [...parts, { label: "Change", format: "diff", text, role: "change" }] };
  }
  const { file_path: file, notebook_path: notebook, content } = others;
  const subject = typeof notebook === "string" ? notebook : undefined;
  const described = describeTool(tool, input, tool === "Bash" ? SHELL : { subject });
  const isWrite = tool === "Write" && typeof file === "string" && typeof content === "string";
  return isWrite ? { ...described, writes: { file, content } } : described;
}

/** The plan's file is Claude Code's own affair. Any other field is shown, since it may ask for permissions. */
function describeProposal(input: unknown): Description {
  const { plan, ...others } = fieldsOf(input);
  if (typeof plan !== "string") return { ...describeTool(PLAN, input), kind: "plan" };
  const proposal = describePlan(plan);
  return {
    ...proposal,
    parts: [...proposal.parts, ...describeTool(PLAN, { ...others, planFilePath: undefined }).parts],
  };
}

/** The input by which a call is recognised. None for a question or a plan, whose input gains the user's answer. */
export const stableInput = ({ tool_name: tool, tool_input: input }: ToolCall): unknown =>
  tool === QUESTION || tool === PLAN ? undefined : input;

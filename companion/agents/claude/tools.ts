import { describePlan, describeQuestions, describeTool, fieldsOf, type Description } from "../describe";
import type { ToolCall } from "../fields";

const QUESTION = "AskUserQuestion";
const PLAN = "ExitPlanMode";

export function describeCall({ tool_name: tool, tool_input: input }: ToolCall): Description {
  if (tool === QUESTION) return describeQuestions(input);
  if (tool !== PLAN) return describeTool(tool, input);
  const { plan } = fieldsOf(input);
  return typeof plan === "string" ? describePlan(plan) : { ...describeTool(tool, input), kind: "plan" };
}

/** The input of a question or a plan gains the answer on the way. */
export const stableInput = ({ tool_name: tool, tool_input: input }: ToolCall): unknown =>
  tool === QUESTION || tool === PLAN ? undefined : input;

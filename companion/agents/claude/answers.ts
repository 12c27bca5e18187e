import * as z from "zod";
import type { Answer, Offer } from "../../../shared/methods";
import { fieldsOf } from "../../../shared/text";
import { questionsOf } from "../kit/describe";
import { list } from "../kit/fields";
import type { Payload } from "./payload";
import { describeCall } from "./tools";

export const DENIED = "The user denied this.";

const MODES = ["default", "acceptEdits", "auto"];

const DESTINATIONS: Record<string, string> = {
  session: "for this session",
  localSettings: "in .claude/settings.local.json",
  projectSettings: "in .claude/settings.json",
  userSettings: "in your settings.json",
};

const rule = z.strictObject({ toolName: z.string(), ruleContent: z.string().optional() });
const destination = z.string().transform((name) => DESTINATIONS[name] ?? `in ${name}`);
const suggestion = z.union([
  z
    .strictObject({ type: z.literal("addRules"), behavior: z.string(), rules: list(rule), destination })
    .transform(({ behavior, rules, destination }) => {
      const named = rules.map(({ toolName, ruleContent }) => (ruleContent ? `${toolName}(${ruleContent})` : toolName));
      return `${behavior} ${named.join(", ")} ${destination}`;
    }),
  z
    .strictObject({ type: z.literal("setMode"), mode: z.literal("acceptEdits"), destination: z.literal("session") })
    .transform(() => "Accept edits for the rest of this session"),
  z
    .strictObject({ type: z.literal("setMode"), mode: z.string(), destination })
    .transform(({ mode, destination }) => `switch to ${mode} mode ${destination}`),
]);

/** The answers to a `PermissionRequest`, and their hook output. `interrupt` is never set: it would outlive a Yes. */
export function answerable(payload: Payload): { offer: Offer; output(answer: Answer): object } {
  const { tool_input: input, permission_suggestions: suggestions = [] } = payload;
  const { kind } = describeCall(payload);
  const questions = kind === "question" ? questionsOf(input) : [];
  // A suggestion of an unknown form is shown as JSON, so that no rule is saved without the user seeing it.
  const rules =
    kind === "permission" ? suggestions.map((each) => suggestion.safeParse(each).data ?? JSON.stringify(each)) : [];

  function decide({ decision, message, mode, choices = [] }: Answer): object {
    if (decision === "deny") return { behavior: "deny", message: message || DENIED };
    if (kind === "permission")
      return { behavior: "allow", ...(decision === "always" && { updatedPermissions: suggestions }) };
    // Claude Code ignores an "allow" for a question or a plan unless it comes with `updatedInput`.
    const answers = Object.fromEntries(questions.map(({ question }, i) => [question, [choices[i]].flat().join(", ")]));
    const updatedInput = { ...fieldsOf(input), ...(kind === "question" && { answers }) };
    const switching = mode && { updatedPermissions: [{ type: "setMode", mode, destination: "session" }] };
    return { behavior: "allow", updatedInput, ...switching };
  }

  const approvals = rules.length ? ["allow", "always"] : ["allow"];
  const decisions = kind === "question" ? ["deny"] : [...approvals, "deny"];
  const modes = kind === "plan" ? MODES : [];
  return {
    offer: { decisions, takesMessage: true, rule: rules.join("\n") || undefined, modes, questions },
    output: (answer) => ({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision: decide(answer) } }),
  };
}

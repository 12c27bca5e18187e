// The requests that an extension tells of: how each is shown, and which answers it takes.
import * as z from "zod";
import type { Answer, Offer, RequestPart } from "../../../shared/methods";
import { describeMessage, describePlan, describeQuestions, type Description } from "../kit/describe";
import { list, text } from "../kit/fields";
import { readSchemaForm } from "../kit/schema-form";
import { describeForm, describePermission } from "./describe";
import type { Wait } from "./reports";

export interface Asking {
  dialog: Description;
  /** What an answer grants, besides what the session's log tells of the same request. */
  parts?: RequestPart[];
  offer?: Offer;
  /** The answer in Copilot CLI's terms. */
  translate?(answer: Answer): object;
}

const ALLOW_OR_DENY: Offer = { decisions: ["allow", "deny"], takesMessage: true, modes: [], questions: [] };
/** Any other kind is left to the terminal, such as an extension's request for more powers. */
const ANSWERABLE_PROMPTS = ["commands", "write", "read", "url", "mcp", "path"];

const fields = z.object({
  promptRequest: z.object({ kind: z.string() }).optional().catch(undefined),
  message: text,
  elicitationSource: text,
  url: text,
  summary: text,
  planContent: text,
  actions: list(z.string()).catch([]),
});
type Fields = z.infer<typeof fields>;

export function readWait({ type, data }: Wait): Asking {
  const given = fields.parse(data);
  switch (type) {
    case "permission":
      return readPermission(given, data);
    case "elicitation":
      return readForm(given, data.requestedSchema);
    case "exit_plan_mode":
      return readPlan(given);
    case "auto_mode_switch":
      return { dialog: describeMessage("question", "You have hit a rate limit. Switch to the Auto model?") };
    case "session_limits_exhausted":
      return { dialog: describeMessage("question", "This session has used up its AI credits. Raise the limit?") };
  }
}

const readPermission = ({ promptRequest }: Fields, data: Wait["data"]): Asking => ({
  dialog: describePermission(data.permissionRequest, data.promptRequest),
  offer: ANSWERABLE_PROMPTS.includes(promptRequest?.kind ?? "") ? ALLOW_OR_DENY : undefined,
  translate: ({ decision, message }) =>
    decision === "allow" ? { kind: "approve-once" } : { kind: "reject", feedback: message || undefined },
});

/** Allowing a plan goes on in the mode that asks before each tool. Autopilot is chosen only in the terminal. */
const readPlan = ({ summary = "", planContent, actions }: Fields): Asking => ({
  dialog: describePlan(summary),
  parts: planContent ? [{ label: "Whole plan", format: "markdown", text: planContent }] : [],
  offer: actions.includes("interactive") ? ALLOW_OR_DENY : { ...ALLOW_OR_DENY, decisions: ["deny"] },
  translate: ({ decision, message }) =>
    decision === "allow"
      ? { approved: true, selectedAction: "interactive" }
      : { approved: false, feedback: message || undefined },
});

/** The agent's own question, or an MCP server's form. A form that cannot be drawn can still be declined. */
function readForm({ message, elicitationSource: server, url }: Fields, requestedSchema: unknown): Asking {
  const form = url ? undefined : readSchemaForm(requestedSchema);
  const [only, another] = form?.questions ?? [];
  // The agent's one question is in its message, and the field has only a heading.
  const questions = only && !another && !server && message ? [{ ...only, question: message }] : (form?.questions ?? []);
  const heading = describeMessage("question", [message, url].filter(Boolean).join("\n"), server);
  const labels = questions.length ? describeQuestions({ questions }).parts : [];
  return {
    dialog: server ? { ...heading, parts: [...heading.parts, ...labels] } : describeForm({ message, requestedSchema }),
    offer: { decisions: ["deny"], takesMessage: false, modes: [], questions },
    translate: ({ choices }) =>
      form && choices ? { action: "accept", content: form.fillIn(choices) } : { action: "decline" },
  };
}

import * as z from "zod";
import type { Answer, Offer, RequestPart } from "../../../shared/methods";
import { shellCommand } from "../../../shared/text";
import { becomesTrue } from "../../system/wait";
import type { Delivery } from "../commands";
import { describeTool } from "../kit/describe";
import { lenient } from "../kit/fields";
import { readSchemaForm } from "../kit/schema-form";
import { denialNotTaken, terminalWasFirst } from "../refusals";
import { visit, type Approval, type Dialog, type Pending } from "./pending";
import type { Rpc } from "./rpc";

/** A call that is refused ends at once. A denial gets longer, for a busy machine, before it counts as lost. */
const REFUSAL_MS = 200;
const DENIAL_MS = 3000;

const SECRET = "It asks for a secret, which only its terminal hides as you type.";

/** An MCP tool that was refused has the status "failed", and only its error tells it from one that ran. */
const TOOL_REFUSED = /^user (rejected|cancelled)/;
const completion = z.object({
  item: z.object({ id: z.string(), status: z.string(), error: lenient(z.object({ message: z.string() })) }),
});

/** Only the daemon knows where the command would run, what else an approval grants, and which rule "always" saves. */
export const inspect = (dialog: Dialog, offer: Offer) =>
  visit(dialog, (request) => {
    const parts = "itemId" in request && request.type !== "questions" ? partsOf(request) : [];
    if (request.type === "questions" && request.questions.some(({ isSecret }) => isSecret))
      return { parts, cannotAnswer: SECRET };
    const rule = ruleOf(request);
    return { parts, offer: rule ? { ...offer, decisions: ["allow", "always", "deny"], rule } : offer };
  });

function partsOf(request: Approval & Pending): RequestPart[] {
  const { type, reason, cwd, grantRoot, networkApprovalContext: network, additionalPermissions } = request;
  const grants = {
    // For input to a terminal, the reason is Codex's own, and says how far that terminal is outside the sandbox.
    warning: type === "input" ? reason : undefined,
    grants_writing_in: grantRoot,
    grants_access_to: network && `${network.host} (${network.protocol})`,
    grants_permissions: additionalPermissions ?? undefined,
  };
  const warnings = describeTool("", grants).parts.map((part) => ({ ...part, role: "warning" }));
  return [...warnings, ...describeTool("", { [type === "input" ? "started_in" : "runs_in"]: cwd }).parts];
}

function ruleOf(request: Pending): string | undefined {
  if (request.type === "patch") return "allow every edit to these files, for the rest of this session";
  if (request.type === "tool" && request._meta.persist.includes("always"))
    return `allow the tool ${request._meta.tool_name} of the MCP server ${request.serverName}, with any input`;
  const prefix = request.type === "command" ? request.proposedExecpolicyAmendment : undefined;
  return prefix && `allow commands that start with: ${shellCommand(...prefix)}`;
}

/** The answer as the daemon takes it. Throws if a form's schema refuses it. */
function resultOf(request: Pending, { decision, choices = [] }: Answer): object {
  if (request.type === "questions") {
    const answers = request.questions.map(({ id }, i) => [id, { answers: [choices[i]].flat() }] as const);
    return { answers: Object.fromEntries(answers) };
  }
  if (request.type === "form" || request.type === "tool") {
    if (decision === "deny") return { action: "decline", content: null, _meta: null };
    const content = request.type === "form" ? readSchemaForm(request.requestedSchema)?.fillIn(choices) : {};
    return { action: "accept", content, _meta: decision === "always" ? { persist: "always" } : null };
  }
  if (decision !== "always") return { decision: decision === "allow" ? "accept" : "decline" };
  if (request.type === "patch") return { decision: "acceptForSession" };
  return { decision: { acceptWithExecpolicyAmendment: { execpolicy_amendment: request.proposedExecpolicyAmendment } } };
}

/** The daemon takes the first answer, and drops a later one in silence. So the call's own end shows whose it took. */
export function send(dialog: Dialog, answer: Answer): Promise<Delivery | undefined> {
  const isDenial = answer.decision === "deny";
  let end: "refused" | "ran" | undefined;
  function onNotification(method: string, params: unknown) {
    const item = method === "item/completed" ? completion.safeParse(params).data?.item : undefined;
    if (item?.id !== dialog.key) return;
    end = item.status === "declined" || TOOL_REFUSED.test(item.error?.message ?? "") ? "refused" : "ran";
  }

  async function deliver(request: Pending, rpc: Rpc): Promise<Delivery | undefined> {
    if (answer.decision === "always" && !ruleOf(request)) return undefined;
    rpc.reply(request.id, resultOf(request, answer));
    // These have no call of their own, so nothing would show that an approval in the terminal was a moment sooner.
    if (["questions", "form", "input"].includes(request.type)) return { confirm: async () => !isDenial };
    await becomesTrue(async () => !!end, isDenial ? DENIAL_MS : REFUSAL_MS, 10);
    return { confirm };
  }

  async function confirm() {
    if (isDenial && !end) throw denialNotTaken();
    if ((end === "refused") !== isDenial) throw terminalWasFirst(isDenial ? "approved" : "answered");
    return true;
  }
  return visit(dialog, deliver, onNotification);
}

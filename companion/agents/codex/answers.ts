import * as z from "zod";
import type { Answer, Offer } from "../../../shared/protocol";
import { shellCommand } from "../../../shared/text";
import { becomesTrue } from "../../system/wait";
import type { Delivery } from "../commands";
import { describeTool } from "../kit/describe";
import { lenient, text } from "../kit/fields";
import { denialNotTaken, terminalWasFirst } from "../refusals";
import type { Listeners, Rpc } from "./rpc";
import { withOpenRequests, type Address } from "./subscription";

/** A call that is refused ends at once. A denial gets longer, for a busy machine, before it counts as lost. */
const REFUSAL_MS = 200;
const DENIAL_MS = 3000;

const SECRET = "It asks for a secret, which only its terminal hides as you type.";

const completion = z.object({ item: z.object({ id: z.string(), status: z.string() }) });

const pending = z.object({
  itemId: z.string(),
  command: text,
  reason: text,
  cwd: text,
  grantRoot: text,
  networkApprovalContext: lenient(z.object({ host: z.string(), protocol: z.string() })),
  additionalPermissions: z.unknown().optional(),
  proposedExecpolicyAmendment: lenient(z.array(z.string()).min(1)),
  questions: z.array(z.looseObject({ id: z.string(), isSecret: lenient(z.boolean()) })).default([]),
});
type Pending = z.infer<typeof pending> & { id: unknown };

const ANSWERABLE = /^item\/((commandExecution|fileChange)\/requestApproval|tool\/requestUserInput)$/;

/** One dialog of a thread in the daemon. `item` is the id of the tool call that raised it. */
export interface Dialog extends Address {
  item: string;
}

/** Acts on the daemon's request for this dialog, if there is exactly one. */
export function visit<T>(
  dialog: Dialog,
  act: (request: Pending, rpc: Rpc) => T | Promise<T>,
  onNotification?: Listeners["onNotification"],
): Promise<T | undefined> {
  function pick(method: string, params: unknown, id: unknown): Pending | undefined {
    const request = ANSWERABLE.test(method) ? pending.safeParse(params).data : undefined;
    return request?.itemId === dialog.item ? { ...request, id } : undefined;
  }
  return withOpenRequests(
    dialog,
    pick,
    ([request, another], rpc) => (request && !another ? act(request, rpc) : undefined),
    onNotification,
  );
}

/** Only the daemon knows where the command would run, what else an approval grants, and which rule "always" saves. */
export const inspect = (dialog: Dialog, offer: Offer) =>
  visit(dialog, (request) => {
    const { cwd, grantRoot, networkApprovalContext: network, additionalPermissions, questions } = request;
    const grants = {
      grants_writing_in: grantRoot,
      grants_access_to: network && `${network.host} (${network.protocol})`,
      grants_permissions: additionalPermissions ?? undefined,
    };
    const warnings = describeTool("", grants).parts.map((part) => ({ ...part, role: "warning" }));
    const parts = [...warnings, ...describeTool("", { runs_in: cwd }).parts];
    if (questions.some(({ isSecret }) => isSecret)) return { parts, cannotAnswer: SECRET };
    const { proposedExecpolicyAmendment: prefix } = request;
    const rule = prefix && `allow commands that start with: ${shellCommand(...prefix)}`;
    return { parts, offer: rule ? { ...offer, decisions: ["allow", "always", "deny"], rule } : offer };
  });

/** The daemon takes the first answer, and drops a later one in silence. So the call's own end shows whose it took. */
export function send(dialog: Dialog, { decision, choices }: Answer): Promise<Delivery | undefined> {
  let status: string | undefined;
  function onNotification(method: string, params: unknown) {
    const item = method === "item/completed" ? completion.safeParse(params).data?.item : undefined;
    if (item?.id === dialog.item) status = item.status;
  }

  async function answer({ id, questions, proposedExecpolicyAmendment: prefix }: Pending, rpc: Rpc) {
    if (decision === "always" && !prefix) return undefined;
    const answers = Object.fromEntries(questions.map(({ id }, i) => [id, { answers: [choices?.[i]].flat() }]));
    const always = { acceptWithExecpolicyAmendment: { execpolicy_amendment: prefix } };
    rpc.reply(id, decision ? { decision: { allow: "accept", deny: "decline", always }[decision] } : { answers });
    if (decision) await becomesTrue(async () => !!status, decision === "deny" ? DENIAL_MS : REFUSAL_MS, 10);
    return { confirm };
  }

  async function confirm() {
    if (decision === "deny" && !status) throw denialNotTaken();
    if (decision && (status === "declined") !== (decision === "deny"))
      throw terminalWasFirst(decision === "deny" ? "approved" : "answered");
    return true;
  }
  return visit(dialog, answer, onNotification);
}

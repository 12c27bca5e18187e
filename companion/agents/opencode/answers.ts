import { EventEmitter, once } from "node:events";
import * as z from "zod";
import type { Answer, Offer } from "../../../shared/protocol";
import type { Request } from "../../sessions/evidence";
import type { Sessions } from "../../sessions/ledger";
import type { Session } from "../../sessions/session";
import type { HookOutput } from "../legacy";
import { questionsOf } from "../kit/describe";
import { id, lenient, list, parsePayload } from "../kit/fields";
import { terminalWasFirst } from "../refusals";
import { answerableQuestions, fillIn, form } from "./forms";

const asked = z.object({
  id,
  permission: z.string().optional(),
  always: list(z.string()).catch([]),
  form: lenient(form),
  version: z.number().catch(1),
});

const outcome = z.object({ id, outcome: z.enum(["taken", "approved", "answered"]) });
const OUTCOME_MS = 3000;

/** The plugin says what became of each answer that it was given. */
export function createOutcomes() {
  const outcomes = new EventEmitter();
  return {
    hear(payload: unknown) {
      const heard = parsePayload(outcome, payload);
      outcomes.emit(`of ${heard.id}`, heard.outcome);
    },
    async confirm(key: string): Promise<boolean> {
      const signal = AbortSignal.timeout(OUTCOME_MS);
      const [heard]: unknown[] = await once(outcomes, `of ${key}`, { signal }).catch(() => []);
      if (heard === "approved" || heard === "answered") throw terminalWasFirst(heard);
      return heard === "taken";
    },
  };
}

/** The held hook prints what the plugin needs to give the answer: a form's values, or an API call's URL and body. */
export function holdFor(
  payload: unknown,
  sessions: Sessions,
  confirm: (key: string) => Promise<boolean>,
): HookOutput | undefined {
  const { id: key, permission, always, form, version } = parsePayload(asked, payload);
  const session = sessions
    .all()
    .find(({ facts, requests }) => facts.agent === "opencode" && requests.some((open) => open.key === key))?.id;
  if (!session) return undefined;

  const scope = version > 1 ? "in this project from now on" : "until OpenCode restarts";
  const rule = permission && always.length ? `allow ${permission} ${always.join(", ")} ${scope}` : undefined;
  const decisions = !permission ? ["deny"] : rule ? ["allow", "always", "deny"] : ["allow", "deny"];
  const questions = permission ? [] : form ? answerableQuestions(form) : questionsOf(payload);
  const offer = { decisions, rule, takesMessage: !!permission, modes: [], questions };

  function output({ decision = "deny", message, choices }: Answer) {
    if (form) return { answer: choices && fillIn(form, choices) };
    const path = `/${permission ? "permission" : "question"}/${encodeURIComponent(key)}`;
    const reply = { allow: "once", always: "always", deny: "reject" }[decision];
    if (permission) return { url: `${path}/reply`, body: { reply, message: message || undefined } };
    if (!choices) return { url: `${path}/reject` };
    return { url: `${path}/reply`, body: { answers: choices.map((choice) => [choice].flat()) } };
  }
  return { hold: { session, key, offer, output, confirm: () => confirm(key) } };
}

/** Offers only "allow" while other permissions are open, since OpenCode applies a denial or a rule to them too. */
export function narrowed({ requests }: Session, { id, kind, offer }: Request): Offer | undefined {
  const hasCompany = kind === "permission" && requests.some((other) => other.id !== id && other.kind === kind);
  return offer && hasCompany ? { ...offer, decisions: ["allow"], rule: undefined } : offer;
}

import type { Answer, Offer } from "../../../shared/methods";
import type { Request } from "../../sessions/evidence";
import type { Delivery } from "../commands";
import { questionsOf } from "../kit/describe";
import type { Host } from "../observer";
import { terminalWasFirst } from "../refusals";
import { servedIn, type Conversation, type OpenCodeTrack } from "./conversation";
import { answerableQuestions, fillIn } from "./forms";
import type { Asked, Given } from "./reports";
import type { Viewers } from "./viewers";

const DECISIONS = { allow: "once", always: "always", deny: "reject" } as const;

/** An answer is an order to a plugin, so a request is offered one for as long as that plugin listens. */
export function createAnswers({ orders, tracks }: Host<Conversation>, viewers: Viewers) {
  /** Only a terminal can answer a form. */
  const listenerFor = (track: OpenCodeTrack, { form }: Asked) =>
    (form ? viewers.find(servedIn(track)) : track.follower.server)?.listener ?? "";

  function reviewOffer(track: OpenCodeTrack, { key, parts, isPartial, offer }: Request) {
    const asked = track.follower.asked.get(key);
    if (!asked || !parts || isPartial) return;
    const isAnswerable = orders.isListening(listenerFor(track, asked));
    if (isAnswerable === !!offer) return;
    const answers = { key, offer: isAnswerable ? offerFor(asked) : undefined };
    track.report([{ type: "noted", notes: { answers } }], "plugin");
  }

  function reviewOffers() {
    for (const track of tracks()) for (const request of track.view().requests) reviewOffer(track, request);
  }
  orders.onChange(reviewOffers);

  return {
    reviewOffers,

    async give(track: OpenCodeTrack, { key }: Request, answer: Answer): Promise<Delivery | undefined> {
      const asked = track.follower.asked.get(key);
      if (!asked) return undefined;
      const order = {
        do: "answer",
        conversation: track.conversation,
        request: key,
        answer: toGiven(asked, answer),
      } as const;
      const receipt = await orders.send(listenerFor(track, asked), order);
      if (receipt === "approved" || receipt === "answered") throw terminalWasFirst(receipt);
      return { confirm: async () => receipt === "taken" };
    },

    /** Offers only "allow" while other permissions are open, since OpenCode applies a denial or a rule to them too. */
    async inspect(track: OpenCodeTrack, { id, kind, offer }: Request): Promise<{ offer?: Offer }> {
      const hasCompany = track.view().requests.some((other) => other.id !== id && other.kind === "permission");
      if (!offer || kind !== "permission" || !hasCompany) return { offer };
      return { offer: { ...offer, decisions: ["allow"], rule: undefined } };
    },
  };
}

function offerFor(asked: Asked): Offer {
  const { permission, form } = asked;
  if (!permission) {
    const questions = form ? answerableQuestions(form) : questionsOf(asked);
    return { decisions: ["deny"], takesMessage: false, modes: [], questions };
  }
  const { name, always, isRuleSaved } = permission;
  const scope = isRuleSaved ? "in this project from now on" : "until OpenCode restarts";
  const rule = name && always.length ? `allow ${name} ${always.join(", ")} ${scope}` : undefined;
  const decisions = rule ? ["allow", "always", "deny"] : ["allow", "deny"];
  return { decisions, rule, takesMessage: true, modes: [], questions: [] };
}

function toGiven({ permission, form }: Asked, { decision = "deny", message, choices }: Answer): Given {
  if (permission || !choices) return { decision: DECISIONS[decision], message: message || undefined };
  if (form) return { decision: "once", values: fillIn(form, choices) };
  return { decision: "once", answers: choices.map((choice) => [choice].flat()) };
}

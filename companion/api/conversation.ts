import { BeckonError } from "../../shared/errors";
import { checkReplyLength } from "../../shared/limits";
import type { Handlers } from "./handlers";
import type { Outbox } from "./outbox";
import { refusal, type Reach } from "./reach";
import { isLatestTurn } from "./turn-id";

/** The methods that carry on the conversation of a session of this machine. */
export const conversationMethods = (reach: Reach, outbox: Outbox): Handlers<"reply" | "interrupt" | "withdraw"> => ({
  async reply({ session: id, text: given, turn, delivery }) {
    const text = checked(given);
    const { session, row } = reach.find(id);
    if (turn !== undefined && !isLatestTurn(session, turn)) {
      const message = "That session has begun a later turn than the one that you answered.";
      throw new BeckonError("later-turn", message, { action: { name: "show-session", session: id } });
    }
    if (!delivery || row.state === "idle") {
      await reach.reply(id, text);
      return { status: "sent" };
    }
    if (!row.deliveries?.includes(delivery)) throw refusal(reach.whyNoDelivery(session, row), id);
    return { status: (await outbox.send(id, text, delivery)) ? "sent" : "pending" };
  },

  async interrupt({ session }) {
    await reach.interrupt(session);
    return { status: "sent" };
  },

  withdraw({ session, message }) {
    outbox.withdraw(session, message);
    return {};
  },
});

function checked(given: string): string {
  checkReplyLength(given);
  const text = given.replaceAll("\r\n", "\n").trim();
  if (!text) throw new BeckonError("bad-reply-text", "The reply is empty.", "Write something.");
  if (/[^\P{Cc}\n\t]/u.test(text))
    throw new BeckonError("bad-reply-text", "The reply holds a control character.", "Remove it, and send it again.");
  return text;
}

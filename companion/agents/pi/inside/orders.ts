import type { Orders } from "../../kit/link";
import { Refused } from "../../kit/take-orders";
import type { Context, Pi } from "./api";

/** Pi's call to send a text returns nothing, so an order is done only once its text shows in the conversation. */
export function createOrders(pi: Pi, isBlocked: () => boolean) {
  let sent: { text: string; resolve(value?: undefined): void; reject(error: Refused): void }[] = [];

  /** With no `deliverAs`, a Pi that has just become busy would drop the text. */
  const send = (text: string) =>
    new Promise((resolve, reject) => {
      sent.push({ text, resolve, reject });
      pi.sendUserMessage(text, { deliverAs: "steer" });
    });

  function ordersFor(context: Context): Orders {
    function check(conversation: string, needsTurn: boolean) {
      if (conversation !== context.sessionManager.getSessionId()) throw new Refused("moved-on");
      if (needsTurn && context.isIdle()) throw new Refused("no-turn");
      if (isBlocked() || (!needsTurn && !context.isIdle())) throw new Refused("busy");
    }
    return {
      reply({ conversation, text }) {
        check(conversation, false);
        return send(text);
      },
      steer({ conversation, text }) {
        check(conversation, true);
        return send(text);
      },
      interrupt({ conversation }) {
        check(conversation, true);
        context.abort();
      },
    };
  }

  return {
    ordersFor,
    hearPrompt(prompt: string) {
      const entered = sent.find(({ text }) => prompt.includes(text));
      entered?.resolve();
      sent = sent.filter((each) => each !== entered);
    },
    /** A text that another extension rewrote is not known on entering. An interrupt moves a waiting one to the draft. */
    hearEnd(isCutShort: boolean) {
      for (const { resolve, reject } of sent.splice(0)) {
        if (isCutShort) reject(new Refused("stopped"));
        else resolve();
      }
    },
  };
}

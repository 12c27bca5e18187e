import { BeckonError } from "./errors";
import { checkRequestSize } from "./limits";
import type { Method } from "./methods";
import type { ReplyMessage } from "./protocol";
import { trackReplies } from "./replies";

const REPLY_MS = 20_000;
/** Each step of these has a time limit in the companion. A client that gave up first would report them as failed. */
const SLOW: Method[] = ["new", "open", "removeWorktree"];

/** Calls a companion's methods over any transport. `runsScripts` is for a client on that companion's machine. */
export function createRequests(send: (text: string) => void, runsScripts?: true) {
  const replies = trackReplies<ReplyMessage>(REPLY_MS);
  let failure: Error | undefined;

  return {
    async call(method: Method, params: unknown): Promise<unknown> {
      function sendAs(id: number) {
        const json = JSON.stringify({ type: "request", id, method, params, runsScripts });
        checkRequestSize(json);
        send(json);
      }
      const reply = await replies.ask(sendAs, SLOW.includes(method) ? Infinity : REPLY_MS);
      if (reply?.error) throw BeckonError.from(reply.error);
      if (reply) return reply.result;
      if (failure) throw failure;
      throw new BeckonError("timeout", `Beckon did not reply to "${method}".`, { action: { name: "show-checks" } });
    },
    hear: (reply: ReplyMessage) => replies.hear(reply.id, reply),
    /** Call when the transport ends. Every pending and later request then fails with `error`. */
    fail(error: Error) {
      failure = error;
      replies.close();
    },
  };
}

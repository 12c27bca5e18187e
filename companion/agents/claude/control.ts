import type { Session } from "../../sessions/session";
import type { Control, ObserverContext } from "../agent";
import { refused } from "../refusals";

const NO_MOD =
  "Beckon's mod is not connected in that session. Run /reload-plugins there, and if that does not help, update Claude Code.";
const HOSTED = "That session runs in an editor's panel or an app, and takes prompts only there.";
const STOPPED = "You stopped its turn in the terminal, so Claude Code takes the next prompt only there.";
const TWICE = "That conversation is open in two terminals, and Beckon cannot tell their mods apart.";

/** The name under which the mod of a session waits for orders. */
export const listenerOf = ({ facts }: Session): string => `claude/${facts.agentSessionId}`;

/** After Esc or Ctrl-C in a turn, Claude Code declines a mod's prompts until the user has typed something. */
const awaitsTyping = ({ facts, turn, promptedAt = 0 }: Session) =>
  facts.wasStopped && turn?.end?.reason === "interrupted" && promptedAt < turn.end.at;

/** Replies and interrupts through the mod in `inside/`. */
export function createControl({ orders, sessions }: ObserverContext, isHosted: (session: Session) => boolean): Control {
  return {
    obstacle(session) {
      if (isHosted(session)) return HOSTED;
      if (!orders.isListening(listenerOf(session))) return NO_MOD;
      return sessions.countOf(session.facts.agentSessionId) > 1 ? TWICE : undefined;
    },

    obstacleToReply: (session) => (awaitsTyping(session) ? STOPPED : undefined),

    async reply(session, text) {
      if (text.startsWith("/")) throw refused("command");
      await orders.send(listenerOf(session), { do: "reply", text, conversation: session.facts.agentSessionId });
    },

    async interrupt(session) {
      await orders.send(listenerOf(session), { do: "interrupt", conversation: session.facts.agentSessionId });
    },
  };
}

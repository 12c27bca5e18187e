import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Session } from "../../sessions/session";
import type { Observer } from "../legacy";
import { summariseTool } from "../kit/describe";
import { lenient, name, text } from "../kit/fields";
import type { Orders } from "../runtime/orders";
import { NOT_SHOWN } from "../refusals";
import type { Viewers } from "./viewers";

const NO_PLUGIN = "Beckon's plugin is not connected in that session. OpenCode loads it only as it starts.";
const NO_TERMINAL_PLUGIN =
  "Its terminal does not tell Beckon which conversation and mode it shows. That takes the terminal plugin that setup adds, which OpenCode loads only as it starts.";

/** A suspended OpenCode must not hold up the detail pane. */
const READ_MS = 2000;

const exchange = z
  .object({ prompt: text, reply: text, tool: lenient(z.object({ name, input: z.unknown() })) })
  .catch({});

/** Reads, replies, interrupts and selects a tab through the plugin in `assets/`. */
export function createControl(
  orders: Orders,
  listenerOf: (session: Session) => string,
  viewers: Viewers,
): Pick<Observer, "recall" | "control" | "reveal"> {
  const toServer = (session: Session, order: "interrupt" | "read") =>
    orders.send(listenerOf(session), { do: order, conversation: session.facts.agentSessionId });
  const terminalOf = ({ facts }: Session) => `opencode/${viewers.find(facts)?.listener}`;
  async function toTerminal(session: Session, order: { do: "reply"; text: string } | { do: "reveal" }) {
    await orders.send(terminalOf(session), { ...order, conversation: session.facts.agentSessionId });
  }

  /** A reply goes through the terminal, which alone knows the mode. */
  function obstacleToReply(session: Session) {
    const { facts } = session;
    if (viewers.find(facts)?.left.includes(facts.agentSessionId)) return NOT_SHOWN;
    return orders.isListening(terminalOf(session)) ? undefined : NO_TERMINAL_PLUGIN;
  }

  return {
    async recall(session) {
      const { tool, ...said } = exchange.parse(
        await Promise.race([toServer(session, "read").catch(() => ({})), sleep(READ_MS, {}, { ref: false })]),
      );
      return { ...said, activity: tool && summariseTool(tool.name, tool.input) };
    },
    reveal: (session) => toTerminal(session, { do: "reveal" }),
    control: {
      obstacle: (session) => (orders.isListening(listenerOf(session)) ? undefined : NO_PLUGIN),
      obstacleToReply,
      reply: (session, text) => toTerminal(session, { do: "reply", text }),
      interrupt: async (session) => void (await toServer(session, "interrupt")),
    },
  };
}

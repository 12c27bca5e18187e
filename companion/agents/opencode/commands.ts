import { setTimeout as sleep } from "node:timers/promises";
import type { Commands } from "../commands";
import type { Host } from "../observer";
import { NOT_SHOWN } from "../refusals";
import { servedIn, type Conversation, type Row } from "./conversation";
import { exchange } from "./reports";
import type { Viewers } from "./viewers";

const NO_PLUGIN = "Beckon's plugin is not connected in that session. OpenCode loads it only as it starts.";
const NO_TERMINAL_PLUGIN =
  "Its terminal does not tell Beckon which conversation and mode it shows. That takes the terminal plugin that setup adds, which OpenCode loads only as it starts.";

/** A suspended OpenCode must not hold up the detail pane. */
const READ_MS = 2000;

/** Reads, replies, interrupts and selects a tab through the plugins in `inside/`. */
export function createCommands({ orders }: Host<Conversation>, viewers: Viewers): Commands<unknown, Conversation> {
  const serverOf = ({ follower }: Row) => follower.server?.listener ?? "";
  const terminalOf = (row: Row) => viewers.find(servedIn(row))?.listener ?? "";

  return {
    async read(row) {
      const reading = orders.send(serverOf(row), { do: "read", conversation: row.conversation }).catch(() => {});
      return exchange.parse(await Promise.race([reading, sleep(READ_MS, undefined, { ref: false })]));
    },
    async interrupt(row) {
      await orders.send(serverOf(row), { do: "interrupt", conversation: row.conversation });
    },
    /** A reply goes through the terminal, which alone knows the mode. */
    async reply(row, text) {
      await orders.send(terminalOf(row), { do: "reply", conversation: row.conversation, text });
    },
    async reveal(row) {
      await orders.send(terminalOf(row), { do: "reveal", conversation: row.conversation });
    },

    whyUnreachable: (row) => (orders.isListening(serverOf(row)) ? undefined : NO_PLUGIN),
    whyNoReply(row) {
      if (viewers.find(servedIn(row))?.left.includes(row.conversation)) return NOT_SHOWN;
      return orders.isListening(terminalOf(row)) ? undefined : NO_TERMINAL_PLUGIN;
    },
  };
}

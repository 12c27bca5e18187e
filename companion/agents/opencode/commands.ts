import { setTimeout as sleep } from "node:timers/promises";
import type { Commands } from "../commands";
import type { Host } from "../observer";
import { NOT_SHOWN } from "../refusals";
import { servedIn, type Conversation, type OpenCodeTrack } from "./conversation";
import { exchange } from "./reports";
import type { Viewers } from "./viewers";

const NO_PLUGIN = "Beckon's plugin is not connected in that session. OpenCode loads it only as it starts.";
const NO_TERMINAL_PLUGIN =
  "Its terminal does not tell Beckon which conversation and mode it shows. That takes the terminal plugin that setup adds, which OpenCode loads only as it starts.";

/** A suspended OpenCode must not hold up the detail pane. */
const READ_MS = 2000;

/** Reads, replies, steers, interrupts and selects a tab through the plugins in `inside/`. */
export function createCommands({ orders }: Host<Conversation>, viewers: Viewers): Commands<unknown, Conversation> {
  const serverOf = ({ follower }: OpenCodeTrack) => follower.server?.listener ?? "";
  const terminalOf = (track: OpenCodeTrack) => viewers.find(servedIn(track))?.listener ?? "";

  return {
    async read(track) {
      const reading = orders.send(serverOf(track), { do: "read", conversation: track.conversation }).catch(() => {});
      return exchange.parse(await Promise.race([reading, sleep(READ_MS, undefined, { ref: false })]));
    },
    async interrupt(track) {
      await orders.send(serverOf(track), { do: "interrupt", conversation: track.conversation });
    },
    /** A reply goes through the terminal, which alone knows the mode. */
    async reply(track, text) {
      await orders.send(terminalOf(track), { do: "reply", conversation: track.conversation, text });
    },
    async steer(track, text) {
      await orders.send(terminalOf(track), { do: "steer", conversation: track.conversation, text });
    },
    async reveal(track) {
      await orders.send(terminalOf(track), { do: "reveal", conversation: track.conversation });
    },

    whyUnreachable: (track) => (orders.isListening(serverOf(track)) ? undefined : NO_PLUGIN),
    whyNoReply(track) {
      if (viewers.find(servedIn(track))?.left.includes(track.conversation)) return NOT_SHOWN;
      return orders.isListening(terminalOf(track)) ? undefined : NO_TERMINAL_PLUGIN;
    },
  };
}

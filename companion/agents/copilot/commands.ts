import type { Commands } from "../commands";
import type { Track } from "../events";
import type { Host } from "../observer";
import { terminalWasFirst } from "../refusals";
import { repliesIn, type Extensions } from "./extensions";
import { exchangeIn } from "./log";
import { readWait } from "./waits";

const NO_EXTENSION =
  "That takes the extra Replies to Copilot CLI, which is off until you turn it on, and which Copilot CLI loads only as it starts.";

/** Reads the session's log, and does all else through the extensions in `inside/`. */
export function createCommands({ orders }: Pick<Host<unknown>, "orders">, extensions: Extensions): Commands {
  const listenerOf = (track: Track) => repliesIn(extensions.of(track))?.listener ?? "";

  function find(track: Track, key: string) {
    const told = extensions.of(track).flatMap(({ listener, waits }) => waits.map((wait) => ({ listener, wait })));
    return told.find(({ wait }) => wait.key === key);
  }

  return {
    read: (track) => exchangeIn(track.view().facts.transcript),

    async inspect(track, { key }) {
      const found = find(track, key);
      const { offer, parts } = found ? readWait(found.wait) : {};
      return { offer, parts };
    },

    async answer(track, { key }, given) {
      const found = find(track, key);
      if (!found) return undefined;
      const { listener, wait } = found;
      const answer = readWait(wait).translate?.(given);
      const order = { do: "answer", conversation: track.conversation, request: wait.requestId, answer } as const;
      if (!(await orders.send(listener, order))) throw terminalWasFirst("answered");
      return { confirm: async () => true };
    },

    async reply(track, text) {
      await orders.send(listenerOf(track), { do: "reply", conversation: track.conversation, text });
    },
    async steer(track, text) {
      await orders.send(listenerOf(track), { do: "steer", conversation: track.conversation, text });
    },
    steerWarning: "Copilot CLI moves a running command to the background, where it goes on.",
    async interrupt(track) {
      await orders.send(listenerOf(track), { do: "interrupt", conversation: track.conversation });
    },
    whyUnreachable: (track) => (listenerOf(track) ? undefined : NO_EXTENSION),
  };
}

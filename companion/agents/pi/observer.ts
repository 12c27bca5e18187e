import QuickLRU from "quick-lru";
import type { Track } from "../events";
import { parsePayload } from "../kit/fields";
import type { Host, Observer, Phase } from "../observer";
import { Conversation, type Signal } from "./conversation";
import { report as reportSchema } from "./report";
import { exchangeIn } from "./transcript";

const KEPT_PROCESSES = 500;
const PHASES = new Map<string, Phase>(
  Object.entries({ opened: "opened", prompted: "opened", quit: "closed" } as const),
);

const NO_EXTENSION = "Beckon's extension is not connected in that session. Type /reload there.";
const DIALOG_IS_OPEN = "That session has a dialog open, which only its terminal can close.";

export function observe({ orders, processes, tracks }: Host<Conversation>): Observer<Signal, Conversation> {
  const serials = new QuickLRU<number, number>({ maxSize: KEPT_PROCESSES });
  const listenerOf = ({ follower }: Track<Conversation>) => follower.latest?.listener ?? "";

  async function order(
    track: Track<Conversation>,
    what: { do: "reply" | "steer"; text: string } | { do: "interrupt" },
  ) {
    await orders.send(listenerOf(track), { ...what, conversation: track.conversation });
  }

  return {
    locate({ event, payload, env }) {
      const report = parsePayload(reportSchema, payload);
      const { conversation, pid, serial, isInTerminal } = report;
      // An extension may run a subagent inside the terminal's own process.
      const isSubagent =
        !isInTerminal && tracks().some((each) => each.pid === pid && each.conversation !== conversation);
      if (isSubagent || serial <= (serials.get(pid) ?? 0)) return undefined;
      serials.set(pid, serial);
      const role = isInTerminal ? "terminal" : "headless";
      const isAside = !processes.exists(pid);
      return { conversation, process: { pid }, role, isAside, phase: PHASES.get(event), signal: { ...report, env } };
    },
    follow: () => new Conversation(),
    commands: {
      read: (track) => exchangeIn(track.view().facts.transcript),
      reply: (track, text) => order(track, { do: "reply", text }),
      steer: (track, text) => order(track, { do: "steer", text }),
      interrupt: (track) => order(track, { do: "interrupt" }),
      whyUnreachable(track) {
        if (!orders.isListening(listenerOf(track))) return NO_EXTENSION;
        return track.follower.latest?.dialog && DIALOG_IS_OPEN;
      },
    },
  };
}

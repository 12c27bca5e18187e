import * as z from "zod";
import type { Request } from "../../sessions/evidence";
import type { Commands } from "../commands";
import type { Track } from "../events";
import type { Host } from "../observer";
import { NOT_SHOWN, refused } from "../refusals";
import { inspect, send } from "./answers";
import { isAsyncQuestion, promptFor } from "./async-question";
import { NO_DAEMON } from "./describe";
import { mayBeDisplaced } from "./pane-matching";
import type { Signal } from "./payload";
import type { Dialog } from "./pending";
import { statusOf, steerTurn, submitPrompt } from "./prompts";
import { recover } from "./recovery";
import { exchangeIn } from "./rollout";
import { connectToDaemon, type Rpc } from "./rpc";
import type { Thread } from "./thread";

const turns = z.object({ data: z.array(z.object({ id: z.string(), status: z.string() })) });

/** Answers, replies, steering and interrupts, which all go through the daemon. */
export function createCommands(host: Host<Thread>): Commands<Signal, Thread> {
  const dialogOf = ({ follower: { id, home } }: Track<Thread>, { key }: Request): Dialog | undefined =>
    home ? { world: host, home, thread: id, key } : undefined;

  async function inDaemon({ follower: { home } }: Track<Thread>, act: (rpc: Rpc) => Promise<void>) {
    const rpc = home && (await connectToDaemon(host, home));
    if (!rpc) throw refused("late");
    await act(rpc).finally(rpc.close);
  }

  /** Goes by the daemon's latest word, which the next poll has yet to take in. */
  function isShown(thread: Thread): boolean {
    const threads = host.tracks().map(({ follower }) => follower);
    const rivals = threads.filter((each) => each.needsPane() && each.daemon.status);
    return threads.includes(thread) && !mayBeDisplaced(thread.shownAs(), rivals);
  }

  const reply = (track: Track<Thread>, text: string) =>
    inDaemon(track, async (rpc) => {
      const threadId = track.conversation;
      const { type } = (await statusOf(rpc, threadId)) ?? {};
      if (type !== "idle" && type !== "systemError") throw refused("busy");
      if (!isShown(track.follower)) throw refused("moved-on");
      await submitPrompt(rpc, threadId, text);
    });

  return {
    read: ({ follower }) => exchangeIn(follower.rollout),
    recover: (track) => recover(host, track),
    whyUnreachable: ({ follower }) => (follower.daemon.status ? undefined : NO_DAEMON),
    whyNoReply: ({ view }) => (view().facts.terminal?.process ? undefined : NOT_SHOWN),

    async answer(track, request, answer) {
      if (request.offer && isAsyncQuestion(request)) {
        await reply(track, promptFor(request.key, request.offer, answer));
        return { confirm: async () => true };
      }
      const dialog = dialogOf(track, request);
      return dialog && send(dialog, answer);
    },

    async inspect(track, request) {
      const dialog = isAsyncQuestion(request) ? undefined : dialogOf(track, request);
      return dialog && request.offer && inspect(dialog, request.offer);
    },

    reply,

    async steer({ follower, view }, text) {
      const { id, home, daemon } = follower;
      const turn = view().turn?.id;
      if (!home || !turn) throw refused("late");
      // A subagent's dialog is in the same terminal.
      if (daemon.testimony()?.state === "waiting") throw refused("busy");
      if (!isShown(follower)) throw refused("moved-on");
      await steerTurn({ world: host, home, thread: id }, turn, text);
    },
    steerWarning: "Codex stops waiting for a command that is running, and leaves it to run in the background.",

    interrupt: (track) =>
      inDaemon(track, async (rpc) => {
        const threadId = track.conversation;
        const [turn] = (await rpc.call("thread/turns/list", { threadId, limit: 1 }, turns))?.data ?? [];
        if (turn?.status !== "inProgress") throw refused("no-turn");
        await rpc.order("turn/interrupt", { threadId, turnId: turn.id });
      }),
  };
}

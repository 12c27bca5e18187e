import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { Request } from "../../sessions/evidence";
import type { Commands } from "../commands";
import type { Track } from "../events";
import type { Host } from "../observer";
import { NOT_SHOWN, refused, unconfirmed } from "../refusals";
import { inspect, send, type Dialog } from "./answers";
import { NO_DAEMON } from "./describe";
import { mayBeDisplaced } from "./pane-matching";
import type { Signal } from "./payload";
import { recover } from "./recovery";
import { exchangeIn } from "./rollout";
import { connectToDaemon, type Rpc } from "./rpc";
import type { Thread } from "./thread";

const read = z.object({ thread: z.object({ status: z.object({ type: z.string() }) }) });
const queued = z.object({ queuedSubmission: z.object({ id: z.string() }) });
const removed = z.object({ deleted: z.boolean() });
const turns = z.object({ data: z.array(z.object({ id: z.string(), status: z.string() })) });

/** Answers, replies and interrupts, which all go through the daemon. */
export function createCommands(host: Host<Thread>): Commands<Signal, Thread> {
  const dialogOf = ({ follower: { id, home } }: Track<Thread>, { key }: Request): Dialog | undefined =>
    home ? { world: host, home, thread: id, item: key } : undefined;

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

  return {
    read: ({ follower }) => exchangeIn(follower.rollout),
    recover: (track) => recover(host, track),
    whyUnreachable: ({ follower }) => (follower.daemon.status ? undefined : NO_DAEMON),
    whyNoReply: ({ view }) => (view().facts.terminal?.process ? undefined : NOT_SHOWN),

    async answer(track, request, answer) {
      const dialog = dialogOf(track, request);
      return dialog && send(dialog, answer);
    },

    async inspect(track, request) {
      const dialog = dialogOf(track, request);
      return dialog && request.offer && inspect(dialog, request.offer);
    },

    reply: (track, text) =>
      inDaemon(track, async (rpc) => {
        const threadId = track.conversation;
        const { type } = (await rpc.call("thread/read", { threadId }, read))?.thread.status ?? {};
        if (type !== "idle" && type !== "systemError") throw refused("busy");
        if (!isShown(track.follower)) throw refused("moved-on");
        await submitPrompt(rpc, threadId, text);
      }),

    interrupt: (track) =>
      inDaemon(track, async (rpc) => {
        const threadId = track.conversation;
        const [turn] = (await rpc.call("thread/turns/list", { threadId, limit: 1 }, turns))?.data ?? [];
        if (turn?.status !== "inProgress") throw refused("no-turn");
        const outcome = await rpc.order("turn/interrupt", { threadId, turnId: turn.id });
        if (outcome !== "done") throw outcome === "refused" ? refused("no-turn") : unconfirmed();
      }),
  };
}

/** `turn/start` would add the text to a turn that has just begun. A queued prompt that has not begun can be taken back. */
export async function submitPrompt(rpc: Rpc, threadId: string, text: string): Promise<void> {
  const prompt = { threadId, input: [{ type: "text", text, text_elements: [] }], clientUserMessageId: randomUUID() };
  const queuedSubmissionId = (await rpc.call("thread/queue/add", prompt, queued))?.queuedSubmission.id;
  if (!queuedSubmissionId) throw unconfirmed();
  if ((await rpc.order("thread/queue/start", { threadId, queuedSubmissionId })) === "done") return;
  // Either another turn is under way, or the daemon has started this one by itself.
  const removal = await rpc.call("thread/queue/delete", { threadId, queuedSubmissionId }, removed);
  if (!removal) throw unconfirmed();
  if (removal.deleted) throw refused("busy");
}

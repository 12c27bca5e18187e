import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { Session } from "../../sessions/session";
import type { Control } from "../legacy";
import { NOT_SHOWN, refused, unconfirmed } from "../refusals";
import { NO_DAEMON } from "./events";
import { connectToDaemon, type Rpc } from "./rpc";
import type { Thread } from "./thread";

const read = z.object({ thread: z.object({ status: z.object({ type: z.string() }) }) });
const queued = z.object({ queuedSubmission: z.object({ id: z.string() }) });
const removed = z.object({ deleted: z.boolean() });
const turns = z.object({ data: z.array(z.object({ id: z.string(), status: z.string() })) });

/** Replies and interrupts through the daemon. */
export function createControl(
  threadOf: (session: Session) => Thread | undefined,
  isShown: (thread: Thread) => boolean,
): Control {
  async function inDaemon(session: Session, act: (rpc: Rpc, thread: Thread) => Promise<void>) {
    const thread = threadOf(session);
    const rpc = thread?.home && (await connectToDaemon(thread.home));
    if (!rpc) throw refused("late");
    await act(rpc, thread).finally(rpc.close);
  }

  return {
    obstacle: (session) => (threadOf(session)?.status ? undefined : NO_DAEMON),

    obstacleToReply: ({ facts }) => (facts.terminal?.process ? undefined : NOT_SHOWN),

    reply: (session, text) =>
      inDaemon(session, async (rpc, thread) => {
        const { type } = (await rpc.call("thread/read", { threadId: thread.id }, read))?.thread.status ?? {};
        if (type !== "idle" && type !== "systemError") throw refused("busy");
        if (!isShown(thread)) throw refused("moved-on");
        await submitPrompt(rpc, thread.id, text);
      }),

    interrupt: (session) =>
      inDaemon(session, async (rpc, { id: threadId }) => {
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

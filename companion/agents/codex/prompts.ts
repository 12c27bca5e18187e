import { randomUUID } from "node:crypto";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import { refused, unconfirmed } from "../refusals";
import { status, type Status } from "./daemon";
import type { Rpc } from "./rpc";
import { whileSubscribed, type Address } from "./subscription";

const read = z.object({ thread: z.object({ status }) });
const queued = z.object({ queuedSubmission: z.object({ id: z.string() }) });
const removed = z.object({ deleted: z.boolean() });
const news = z.object({
  item: z.object({ clientId: z.string().nullish() }).optional(),
  turn: z.object({ id: z.string() }).optional(),
});

const notTaken = () =>
  new BeckonError("refused", "The turn ended before the agent took the message.", "Send it as a reply instead.");

function promptOf(threadId: string, text: string) {
  return { threadId, input: [{ type: "text", text, text_elements: [] }], clientUserMessageId: randomUUID() };
}

export const statusOf = async (rpc: Rpc, threadId: string): Promise<Status | undefined> =>
  (await rpc.call("thread/read", { threadId }, read))?.thread.status;

/** `turn/start` would add the text to a turn that has just begun. A queued prompt that has not begun can be taken back. */
export async function submitPrompt(rpc: Rpc, threadId: string, text: string): Promise<void> {
  const queuedSubmissionId = (await rpc.call("thread/queue/add", promptOf(threadId, text), queued))?.queuedSubmission
    .id;
  if (!queuedSubmissionId) throw unconfirmed();
  try {
    await rpc.order("thread/queue/start", { threadId, queuedSubmissionId });
  } catch {
    // Either another turn is under way, or the daemon has started this one by itself.
    const removal = await rpc.call("thread/queue/delete", { threadId, queuedSubmissionId }, removed);
    if (!removal) throw unconfirmed();
    if (removal.deleted) throw refused("busy");
  }
}

/** Resolves once the text is an item of that turn. Until then the daemon only holds it, and an Esc would discard it. */
export async function steerTurn(address: Address, expectedTurnId: string, text: string): Promise<void> {
  const prompt = promptOf(address.thread, text);
  let settle: (isTaken: boolean) => void;
  const taken = new Promise<boolean>((resolve) => (settle = resolve));
  function onNotification(method: string, params: unknown) {
    const { item, turn } = news.safeParse(params).data ?? {};
    if (item?.clientId === prompt.clientUserMessageId) settle(true);
    if (method === "turn/completed" && turn?.id === expectedTurnId) settle(false);
  }

  const isTaken = await whileSubscribed(address, { onNotification }, async (rpc) => {
    const current = await statusOf(rpc, address.thread);
    if (!current) throw refused("late");
    // The model would go on behind the open dialog.
    if (current.activeFlags.length) throw refused("busy");
    await rpc.order("turn/steer", { ...prompt, expectedTurnId });
    return Promise.race([taken, rpc.closed.then(() => Promise.reject(unconfirmed()))]);
  });
  if (isTaken === undefined) throw refused("late");
  if (!isTaken) throw notTaken();
}

import * as z from "zod";
import { becomesTrue } from "../../system/wait";
import type { World } from "../world";
import { connectToDaemon, type Listeners, type Rpc } from "./rpc";

const REPLAY_MS = 1500;

/** A thread in the daemon of a Codex home. */
export interface Address {
  world: World;
  home: string;
  thread: string;
}

/**
 * Resumes a thread, to be sent its requests and its items while `act` runs. A subscriber keeps a thread loaded, so it
 * unsubscribes afterwards. Undefined if the thread cannot be reached.
 */
export async function whileSubscribed<T>(
  { world, home, thread: threadId }: Address,
  listeners: Listeners,
  act: (rpc: Rpc) => Promise<T>,
): Promise<T | undefined> {
  const rpc = await connectToDaemon(world, home, listeners);
  if (!rpc) return undefined;
  try {
    if (!(await rpc.call("thread/resume", { threadId, excludeTurns: true }, z.object({})))) return undefined;
    return await act(rpc);
  } finally {
    await rpc.call("thread/unsubscribe", { threadId }, z.unknown());
    rpc.close();
  }
}

/** The daemon repeats a thread's open requests to a new subscriber. */
export function withOpenRequests<Found, T>(
  address: Address,
  pick: (method: string, params: unknown, id: unknown) => Found | undefined,
  act: (open: Found[], rpc: Rpc) => T | Promise<T>,
  onNotification?: Listeners["onNotification"],
): Promise<T | undefined> {
  const open: Found[] = [];
  function onRequest(method: string, params: unknown, id: unknown) {
    const request = pick(method, params, id);
    if (request) open.push(request);
  }
  return whileSubscribed(address, { onNotification, onRequest }, async (rpc) => {
    await becomesTrue(async () => open.length > 0, REPLAY_MS, 10);
    return act(open, rpc);
  });
}

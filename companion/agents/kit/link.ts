// The way to the companion for code inside an agent. Reports go through the hook script, which adds the terminal's variables.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { post, SOCKET } from "./socket";
import { Refused, takeOrders } from "./take-orders";
import type { SentOrder } from "../runtime/orders";

/** Setup fills this in. */
const COMMAND = "@COMMAND@";

type OrderTo<Do> = SentOrder & { do: Do };
export type Orders = { [Do in SentOrder["do"]]?: (order: OrderTo<Do>) => unknown };

export interface Link {
  /** Sends hooks in order, each with the name under which this link takes orders. Never rejects. */
  send(event: string, payload: object, options?: { skipsQueue: boolean }): Promise<void>;
  /** Takes orders until `signal` aborts. */
  connect(orders: Orders, signal: AbortSignal): void;
  greetIfNew(): void;
}

/** `greet` is to send what still holds, to a companion that has just started. */
export function createLink(agent: string, greet: () => void): Link {
  const listener = `${agent}/${randomUUID()}`;
  let queue = Promise.resolve();
  let known = companionId();

  function greetIfNew() {
    const last = known;
    known = companionId();
    if (known && known !== last) greet();
  }

  return {
    greetIfNew,

    send(event, payload, options) {
      const body = JSON.stringify({ listener, pid: process.pid, ...payload });
      if (options?.skipsQueue) queue = Promise.resolve();
      // With no companion there is no need to start a process: the next is greeted.
      queue = queue.then(() => (companionId() ? runHook(event, body) : undefined)).catch(() => {});
      return queue;
    },

    connect(orders, signal) {
      void takeOrders({
        // A companion that stops ends the open request, so each new one is found here.
        listener() {
          greetIfNew();
          return listener;
        },
        async carryOut(order) {
          const carryOut = orders[order.do] as ((order: SentOrder) => unknown) | undefined;
          if (!carryOut) throw new Refused("failed");
          return carryOut(order);
        },
        post: (path, body) => post(path, body, signal),
        after(ms, run) {
          if (!signal.aborted) setTimeout(run, ms).unref();
        },
      });
    },
  };
}

/** Differs for each companion that starts. Undefined while there is none. */
function companionId() {
  try {
    return statSync(SOCKET).ctimeMs;
  } catch {
    return undefined;
  }
}

const runHook = (event: string, body: string) =>
  new Promise<void>((resolve) => {
    const hook = execFile("/bin/sh", ["-c", COMMAND, "sh", event], () => resolve());
    hook.stdin?.on("error", () => {}).end(body);
  });

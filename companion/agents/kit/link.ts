// The way to the companion for code inside an agent. It posts hooks itself: the script would cost processes.
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { post, SOCKET } from "./socket";
import { Refused, takeOrders } from "./take-orders";
import type { SentOrder } from "../runtime/orders";

/** Setup fills this in, with the names of the variables that a hook sends. */
const VARIABLES = "@VARIABLES@".split(" ");
/** The longest that a companion which hangs can hold up the agent's exit. */
const WAIT_MS = 300;
/** A hook is left on its way for longer, since it may be the agent itself that has stalled. */
const GIVE_UP_MS = 10_000;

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
      // A hook that no companion takes is not sent again: the next companion is greeted instead.
      queue = queue.then(() => sendHook(`${agent}/${event}`, body)).catch(() => {});
      return waitBriefly(queue);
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

async function sendHook(name: string, body: string): Promise<void> {
  const variables = new URLSearchParams({ PPID: `${process.pid}` });
  for (const variable of VARIABLES) variables.append(variable, process.env[variable] ?? "");
  await post(`hook/${name}?${variables}`, body, AbortSignal.timeout(GIVE_UP_MS), { "Beckon-Script": "yes" });
}

/** Unlike a request, its timer keeps an agent that has finished from exiting before it has said so. */
const waitBriefly = (sent: Promise<void>) =>
  new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, WAIT_MS);
    void sent.then(() => clearTimeout(timer)).then(resolve);
  });

// The agent's side of orders.ts. It is bundled into code that runs inside agents, where Node's modules may be missing.
import type { Outcome, SentOrder } from "../runtime/orders";
import type { Refusal } from "../refusals";

const RETRY_MS = 2000;
/** Well within the time for which the companion waits for an outcome. */
const REMIND_MS = 3000;

export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal);
  }
}

export interface OrderTaker {
  /** The name under which to wait for the next order, such as `<agent>/<conversation>`. */
  listener(): string | Promise<string>;
  /** Resolves with the order's result, if it has one. Throws `Refused` to say why it was not carried out. */
  carryOut(order: SentOrder): Promise<unknown>;
  /** Posts to the companion's socket. Resolves with the response's text, and rejects unless that is a success. */
  post(path: string, body?: object): Promise<string>;
  after(ms: number, run: () => void): void;
}

/** Keeps a request open, which the companion answers with an order. It stops once `after` runs nothing more. */
export async function takeOrders(taker: OrderTaker): Promise<void> {
  let delay = 0;
  try {
    const order = await taker.post(`orders/${await taker.listener()}`);
    if (order) void obey(taker, JSON.parse(order) as SentOrder);
  } catch {
    // Beckon is not running, which is no concern of the agent's.
    delay = RETRY_MS;
  }
  taker.after(delay, () => takeOrders(taker));
}

export const isLate = ({ expiresAt }: SentOrder): boolean => Date.now() >= expiresAt;

export function checkInTime(order: SentOrder): void {
  if (isLate(order)) throw new Refused("late");
}

/** The companion takes the first outcome of each order. If none reaches it, it calls the order unconfirmed. */
export async function tellOutcome({ post }: Pick<OrderTaker, "post">, outcome: Outcome): Promise<void> {
  await post("outcome", outcome).catch(() => {});
}

async function obey(taker: OrderTaker, order: SentOrder) {
  const outcome: Outcome = { id: order.id };
  let isPending = true;
  function remind() {
    if (!isPending) return;
    void tellOutcome(taker, { id: order.id, isPending });
    taker.after(REMIND_MS, remind);
  }
  // A steer may wait for as long as a tool runs.
  if (order.do === "steer") taker.after(REMIND_MS, remind);
  try {
    checkInTime(order);
    outcome.result = await taker.carryOut(order);
  } catch (error) {
    outcome.refusal = error instanceof Refused ? error.refusal : "failed";
  }
  isPending = false;
  await tellOutcome(taker, outcome);
}

// Lets you reply to this Claude Code session, steer it and interrupt it, from Beckon.
import { isLate, Refused, takeOrders, tellOutcome, type OrderTaker } from "../../kit/take-orders";
import type { SentOrder } from "../../runtime/orders";
import type { Refusal } from "../../refusals";
import type { Host, On } from "./host";
import { post } from "./socket";

const MOD = "beckon-reply";
/** How long the user's own hooks may hold a reply up. Beckon waits a little longer than that for the outcome. */
const HOOKS_MS = 7000;
const DROPPED = "Beckon dropped this reply, since it could not be sent in time.";
const DROP = { block: DROPPED };
const STOPPED = { block: "Beckon dropped this message, since its turn was stopped." };

type Prompt = Extract<SentOrder, { text: string }>;

/** A text for the running turn. `isVoid` once Beckon has stopped that turn. */
type Steer = Prompt & { isVoid?: boolean };

type Reply = Prompt & {
  /** Claude Code has taken the prompt up, and is running the user's hooks. */
  hasBegun?: boolean;
  /** The prompt has passed the last point at which it could be dropped. */
  hasPassed?: boolean;
  /** The prompt has lost its text, and its turn is to be aborted. */
  isBlanked?: boolean;
};

let turnId: string | undefined;
/** The reply that has been submitted, and that has not started its turn yet. */
let pending: Reply | undefined;
/** The steers that wait for the tool at work to end, oldest first. */
const steers = new Set<Steer>();

export function takeReplies($: Host): void {
  $.clock.after(0, () => takeOrders(orderTaker($)));
}

export async function beginTurn($: Host, id: string): Promise<void> {
  turnId = id;
  if (pending?.isBlanked) await $.turn.abort({ turnId });
}

export function endTurn(id: string): void {
  if (id === turnId) turnId = undefined;
}

export function guardPrompts(on: On): void {
  // A prompt waits for a menu to close and for the user's own hooks, and cannot be taken back. So it is stopped here.
  on("classic.UserPromptSubmit", async ($, event, next) => {
    const waiting = [...steers].find(({ text }) => text === event.prompt);
    if (waiting) return waiting.isVoid || event.session_id !== waiting.conversation ? STOPPED : next(event);
    const order = pending;
    if (!order || event.prompt !== order.text) return next(event);
    if (isLate(order) || event.session_id !== order.conversation) return DROP;
    order.hasBegun = true;
    const outcome = await next(event);
    order.hasPassed = Date.now() < order.expiresAt + HOOKS_MS;
    return order.hasPassed ? outcome : DROP;
  });
  // An organization's policy hides `classic.*` events. There a late reply loses its text here, and its turn is aborted.
  on("session.append", { door: "prompt" }, async ($, event, next) => {
    const order = pending;
    if (!order || order.hasPassed || event.origin?.name !== MOD) return next(event);
    order.hasPassed = order.conversation === (await $.session.id()) && !isLate(order);
    order.hasBegun = order.hasPassed;
    if (order.hasPassed) return next(event);
    order.isBlanked = true;
    return next({ ...event, message: { ...event.message, content: [{ type: "text", text: DROPPED }] } });
  });
}

function orderTaker($: Host): OrderTaker {
  return {
    listener: async () => `claude/${await $.session.id()}`,
    carryOut: (order) => carryOut($, order),
    post: (path, body) => post($, path, body),
    after: (ms, run) => $.clock.after(ms, run),
  };
}

async function carryOut($: Host, order: SentOrder) {
  if (order.conversation !== (await $.session.id())) throw new Refused("moved-on");
  if (order.do === "reply") return submit($, order);
  if (order.do === "steer") return turnId ? steer($, order) : submit($, order);
  if (order.do !== "interrupt") throw new Refused("failed");
  if (!turnId) throw new Refused("no-turn");
  // A prompt that is waiting would start the next turn at once.
  for (const each of steers) each.isVoid = true;
  await $.turn.abort({ turnId });
}

/** Claude Code takes the text after the tool at work, or else as the next turn's prompt. */
async function steer($: Host, order: Steer) {
  steers.add(order);
  try {
    const outcome = await $.prompt.submit({ text: order.text, asUser: true, wait: false });
    if (outcome?.drop) throw new Refused(order.isVoid ? "stopped" : "declined");
  } finally {
    steers.delete(order);
  }
}

async function submit($: Host, reply: Reply) {
  if (turnId || pending || steers.size) throw new Refused("busy");
  pending = reply;
  // Submitting can wait for as long as a menu is open, so a timer tells Beckon that the reply is void.
  const refuse = (refusal: Refusal) => tellOutcome(orderTaker($), { id: reply.id, refusal });
  const leftMs = reply.expiresAt - Date.now();
  $.clock.after(leftMs, () => reply.hasBegun || refuse("busy"));
  $.clock.after(leftMs + HOOKS_MS, () => reply.hasPassed || refuse("held-up"));
  try {
    const outcome = await $.prompt.submit({ text: reply.text, asUser: true });
    if (reply.isBlanked) throw new Refused("busy");
    if (outcome?.drop) throw new Refused("declined");
  } finally {
    pending = undefined;
  }
}

// Lets you reply to this Claude Code session, and interrupt it, from Beckon.

const SOCKET = "@SOCKET@";
const MOD = "beckon-reply";
const RETRY_MS = 3000;
/** How long the user's own hooks may hold a reply up. Beckon waits a little longer than that for the outcome. */
const HOOKS_MS = 7000;
const DROPPED = "Beckon dropped this reply, since it could not be sent in time.";
const DROP = { block: DROPPED };

let isInteractive = false;
let turnId;
/** The reply that has been submitted, and that has not started its turn yet. */
let pending;

export function takeReplies(on) {
  on("session.start", ($, event, next) => {
    // An open request would keep `claude -p` from exiting.
    isInteractive = event.isInteractive;
    if (isInteractive) $.clock.after(0, () => listen($));
    return next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (event.agentId) return next(event);
    turnId = event.turnId;
    if (pending?.isBlanked) await $.turn.abort({ turnId });
    if (isInteractive && event.text?.includes("<teammate-message")) reportHandOver($).catch(() => {});
    return next(event);
  });
  on("turn.complete", ($, event, next) => {
    if (event.turnId === turnId) turnId = undefined;
    return next(event);
  });
  // A prompt waits for a menu to close and for the user's own hooks, and cannot be taken back. So it is stopped here.
  on("classic.UserPromptSubmit", async ($, event, next) => {
    const order = pending;
    if (event.prompt !== order?.text) return next(event);
    if (Date.now() >= order.expiresAt || event.session_id !== order.conversation) return DROP;
    order.hasBegun = true;
    const outcome = await next(event);
    order.hasPassed = Date.now() < order.expiresAt + HOOKS_MS;
    return order.hasPassed ? outcome : DROP;
  });
  // An organization's policy hides `classic.*` events. There a late reply loses its text here, and its turn is aborted.
  on("session.append", { door: "prompt" }, async ($, event, next) => {
    const order = pending;
    if (!order || order.hasPassed || event.origin?.name !== MOD) return next(event);
    order.hasPassed = order.conversation === (await $.session.id()) && Date.now() < order.expiresAt;
    order.hasBegun = order.hasPassed;
    if (order.hasPassed) return next(event);
    order.isBlanked = true;
    return next({ ...event, message: { ...event.message, content: [{ type: "text", text: DROPPED }] } });
  });
}

async function post($, path, body) {
  const socketPath = SOCKET.startsWith("~") ? (await $.env.get("HOME")) + SOCKET.slice(1) : SOCKET;
  return $.http.fetch(`http://localhost/${path}`, { socketPath, method: "POST", body: JSON.stringify(body ?? {}) });
}

/** No hook tells of a turn that a teammate's message starts. */
async function reportHandOver($) {
  await post($, "hook/claude/HandOver", { session_id: await $.session.id() });
}

async function listen($) {
  let delay = RETRY_MS;
  try {
    const { ok, text } = await post($, `orders/claude/${await $.session.id()}`);
    if (ok && text) void carryOut($, JSON.parse(text));
    if (ok) delay = 0;
  } catch {
    // Beckon is not running, which is no concern of this session's.
  }
  $.clock.after(delay, () => listen($));
}

async function carryOut($, order) {
  await report($, order, await attempt($, order).catch(() => "failed"));
}

async function report($, { id }, refusal) {
  await post($, "outcome", { id, refusal }).catch(() => {});
}

/** Resolves with the name of a refusal if the order was not carried out. */
async function attempt($, order) {
  if (Date.now() >= order.expiresAt) return "late";
  if (order.conversation !== (await $.session.id())) return "moved-on";
  if (order.do === "interrupt") return turnId ? void (await $.turn.abort({ turnId })) : "no-turn";
  if (order.do !== "reply") return "failed";
  if (turnId || pending) return "busy";
  pending = order;
  const leftMs = order.expiresAt - Date.now();
  $.clock.after(leftMs, () => order.hasBegun || report($, order, "busy"));
  $.clock.after(leftMs + HOOKS_MS, () => order.hasPassed || report($, order, "held-up"));
  try {
    const outcome = await $.prompt.submit({ text: order.text, asUser: true });
    if (order.isBlanked) return "busy";
    return outcome?.drop ? "declined" : undefined;
  } finally {
    pending = undefined;
  }
}

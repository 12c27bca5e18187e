import type { AgentEvent } from "../events";

const ONLY_PART = "Beckon has only part of this request. Read it whole, and answer it, in its terminal.";

/** A request that is known only in part still counts as a wait, but Beckon must not answer it. */
export function withoutPartialOffer(event: AgentEvent, isFromPartialHook: boolean): AgentEvent {
  if (event.type !== "request-opened" || !(isFromPartialHook || event.request.isPartial)) return event;
  const withheld = { offer: undefined, wasOffered: undefined, writes: undefined };
  return { ...event, request: { ...event.request, ...withheld, isPartial: true, cannotAnswer: ONLY_PART } };
}

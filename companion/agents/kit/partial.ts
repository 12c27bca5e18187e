import { fieldsOf } from "../../../shared/text";
import type { AgentEvent } from "../events";

/** The field that is added to each object of a payload whose end never arrived. A cut text ends in `CUT_TEXT`. */
export const CUT_FIELD = "(cut short)";
export const CUT_TEXT = "\n… (cut short)";

export const isCut = (value: unknown): boolean => CUT_FIELD in fieldsOf(value);

/** How many characters identify a text that may have been cut. A socket on macOS holds 8 kB, headers included. */
export const RECOGNISED_LENGTH = 1000;

const ONLY_PART = "Only the start of this request is shown. Read it whole, and answer it, in its terminal.";

/** A request that is known only in part still counts as a wait, but Beckon must not answer it. */
export function withoutPartialOffer(event: AgentEvent, isFromPartialHook: boolean): AgentEvent {
  if (event.type !== "request-opened" || !(isFromPartialHook || event.request.isPartial)) return event;
  const withheld = { offer: undefined, wasOffered: undefined, writes: undefined };
  return { ...event, request: { ...event.request, ...withheld, isPartial: true, cannotAnswer: ONLY_PART } };
}

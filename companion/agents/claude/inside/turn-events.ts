// Tells Beckon of the moments in a turn that fire no hook.
import type { ModEvent } from "../payload";
import type { Host, On } from "./host";
import { post } from "./socket";

/** A request to a hung companion would keep `claude -p` from exiting. */
let isAtTerminal = false;
let isRetrying = false;

export function tellOfTurns(on: On): void {
  on("session.start", ($, event, next) => {
    isAtTerminal = event.isInteractive;
    return next(event);
  });
  on("turn.start", ($, event, next) => {
    if (!event.agentId && event.text?.includes("<teammate-message")) void tell($, "HandOver");
    return next(event);
  });
  // This comes only once every stop hook has let the turn end.
  on("turn.complete", ($, event, next) => {
    if (!event.agentId) void tell($, "TurnComplete");
    return next(event);
  });
  // The notice has neither the error nor the delay.
  on("session.append", { door: "notice" }, ($, event, next) => {
    if (event.message.name !== "api_error") return next(event);
    isRetrying = true;
    void tell($, "Retry");
    return next(event);
  });
  on("session.append", { door: "response" }, ($, event, next) => {
    if (isRetrying) void tell($, "Response");
    isRetrying = false;
    return next(event);
  });
}

async function tell($: Host, event: ModEvent) {
  try {
    if (isAtTerminal) await post($, `hook/claude/${event}`, { session_id: await $.session.id() });
  } catch {
    // Beckon is not running, which is no concern of this session's.
  }
}

// Tells Beckon of the moments in a turn that fire no hook, and of the session's figures.
import type { ModEvent } from "../payload";
import type { Host, On } from "./host";
import { post } from "./socket";

/** While a turn runs, the figures are sent at most this often. */
const MEASURE_MS = 2000;

let isAtTerminal = false;
let isRetrying = false;
let isMeasureDue = false;

export function tellOfTurns(on: On): void {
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
    measureSoon($);
    return next(event);
  });
  // A command such as /model or /compact changes the figures outside any turn.
  on("session.append", { door: "command" }, ($, event, next) => {
    measureSoon($);
    return next(event);
  });
  on("session.measure", ($, event, next) => {
    void tell($, "Measure");
    return next(event);
  });
  on("state.set", { plugin: "engine", key: "mode" }, ($, event, next) => {
    void tell($, "Measure");
    return next(event);
  });
  on("state.set", { plugin: "engine", key: "focus" }, ($, event, next) => {
    void tell($, "Measure");
    return next(event);
  });
}

export function startTelling($: Host): void {
  isAtTerminal = true;
  measureSoon($);
}

export async function tell($: Host, event: ModEvent): Promise<void> {
  if (!isAtTerminal) return;
  try {
    const figures = event === "Measure" ? await measure($) : {};
    await post($, `hook/claude/${event}`, { session_id: await $.session.id(), ...figures });
  } catch {
    // Beckon is not running, which is no concern of this session's.
  }
}

function measureSoon($: Host) {
  if (isMeasureDue || !isAtTerminal) return;
  isMeasureDue = true;
  $.clock.after(MEASURE_MS, () => {
    isMeasureDue = false;
    return tell($, "Measure");
  });
}

async function measure($: Host) {
  const [usage, model, mode, focus] = await Promise.all([
    $.session.usage(),
    $.session.model(),
    // An older Claude Code does not tell a mod these.
    $.state.get({ plugin: "engine", key: "mode" }).catch(() => undefined),
    $.state.get({ plugin: "engine", key: "focus" }).catch(() => undefined),
  ]);
  return { usage, model, permission_mode: mode?.value, focus: focus?.value };
}

// Beckon's mod for Claude Code. Claude Code lets `$` pass only within one file, so the mod must be loaded as a bundle.
import type { On } from "./host";
import { beginTurn, endTurn, guardPrompts, takeReplies } from "./replies";
import { carryToolEvents, sendToolEvents } from "./tool-events";
import { startTelling, tell, tellOfTurns } from "./turn-events";

export function register(on: On): void {
  guardPrompts(on);
  carryToolEvents(on);
  tellOfTurns(on);

  // Claude Code refuses a mod that has two plain hooks for one event, so those that several parts need are here.
  on("session.start", ($, event, next) => {
    // An open request would keep `claude -p` from exiting, and a turn in a panel or an app from ending.
    if (!event.isInteractive) return next(event);
    takeReplies($);
    startTelling($);
    return next(event);
  });
  on("turn.start", async ($, event, next) => {
    if (event.agentId) return next(event);
    if (event.text?.includes("<teammate-message")) void tell($, "HandOver");
    await beginTurn($, event.turnId);
    return next(event);
  });
  // This comes only once every stop hook has let the turn end.
  on("turn.complete", ($, event, next) => {
    if (event.agentId) return next(event);
    endTurn(event.turnId);
    // A call that stayed in the queue could be taken for one of the next task's.
    void sendToolEvents($);
    void tell($, "TurnComplete");
    return next(event);
  });
}

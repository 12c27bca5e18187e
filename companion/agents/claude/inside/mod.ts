// Beckon's mod for Claude Code. Claude Code lets `$` pass only within one file, so the mod must be loaded as a bundle.
import type { On } from "./host";
import { takeReplies } from "./replies";
import { carryToolEvents } from "./tool-events";
import { tellOfTurns } from "./turn-events";

export function register(on: On): void {
  takeReplies(on);
  carryToolEvents(on);
  tellOfTurns(on);
}

// Runs a subagent's call again once you have allowed it from Beckon. Claude Code closes a dialog only when the mod
// above it returns, so this must be a mod of its own, around the one in subagent-answers.ts.
import type { On } from "./host";
import { RUN_AGAIN, TOOLS } from "./subagent-tools";

export function register(on: On): void {
  on("tool.call", { tool: TOOLS, agentId: /./ }, async ($, event, next) => {
    const outcome = await next(event);
    return outcome?.deny === RUN_AGAIN ? next(event) : outcome;
  });
}

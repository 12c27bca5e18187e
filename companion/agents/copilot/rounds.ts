import { fieldsOf } from "../../../shared/text";
import type { Status } from "./files";
import { isPrompt, objectionIn, type Entry } from "./log";

/** How long a hook waits for the log, which has the reply of a turn and the whole of a request. */
export const LOG_LAG_MS = 700;
/** How long Copilot CLI may take to begin a round that is due. */
const NEXT_ROUND_MS = 5000;
/** A command in the background brings another round when it ends, but a server never does. */
const BACKGROUND_COMMAND_MS = 2 * 60_000;

/** Tells whether the main agent's stop ends its task. Autopilot, a stop hook or background work may add a round. */
export function trackRounds() {
  let isInAutopilot = false;
  let hasBackgroundCommand = false;
  let objection: string | undefined;
  /** When the log last told of a stop's hooks or of a subagent's end, and how long after that a round may begin. */
  let last = { at: 0, graceMs: 0 };

  function hear(entry: Entry) {
    const { type, timestamp: at, agentId, data } = entry;
    if (type === "subagent.completed" || type === "subagent.failed") {
      last = { at, graceMs: Math.max(last.graceMs, NEXT_ROUND_MS) };
    }
    if (agentId) return;
    if (type === "user.message") isInAutopilot = data.agentMode === "autopilot";
    if (isPrompt(entry)) hasBackgroundCommand = false;
    if (data.toolName === "bash" && fieldsOf(data.arguments).mode === "async") hasBackgroundCommand = true;
    if (type === "session.task_complete") isInAutopilot = false;
    if (type === "hook.start") last = { at, graceMs: Infinity };
    if (type === "abort") last = { at, graceMs: 0 };
    if (type !== "hook.end") return;
    objection = objectionIn(entry);
    last = { at, graceMs: isInAutopilot || objection !== undefined ? NEXT_ROUND_MS : 0 };
  }

  return {
    hear,
    isObjection: ({ data }: Entry) => objection !== undefined && data.content === objection,

    /** When the task ended, or undefined while it may go on. `working` stays true while a background command runs. */
    endOfTask(stoppedAt: number, status: Status | undefined, now: number): number | undefined {
      const { at, graceMs } = last.at >= stoppedAt ? last : { at: stoppedAt, graceMs: LOG_LAG_MS };
      const isAtRest = status?.working === false && status.refreshedAt >= stoppedAt;
      if (isAtRest) return at;
      if (now < at + graceMs) return undefined;
      if (!hasBackgroundCommand || !status?.working) return at;
      return now < at + BACKGROUND_COMMAND_MS ? undefined : now;
    },
  };
}

import { parsePayload } from "../kit/fields";
import type { Hook, Located, Phase } from "../observer";
import {
  foreignPayload,
  isEvent,
  isModEvent,
  payload as payloadSchema,
  pidOf,
  type EventSignal,
  type Signal,
} from "./payload";
import { isHeadless, type PidFile } from "./pid-file";

/** Says whose a hook is. Claude Code gives each hook its pid, so no process is looked up. */
export function locate(hook: Hook, files: ReadonlyMap<number, PidFile>): Located<Signal> {
  const { event, env, late } = hook;
  const pid = pidOf(env);
  const process = pid ? { pid } : undefined;

  if ((event !== "Guard" && !isEvent(event)) || foreignPayload.safeParse(hook.payload).success) return undefined;

  const payload = parsePayload(payloadSchema, hook.payload);
  const conversation = payload.session_id;
  const hasNoTerminal = isHeadless(env.CLAUDE_CODE_ENTRYPOINT);
  if (event === "Guard")
    return { conversation, process, isAside: true, signal: { event, payload, isHeadless: hasNoTerminal } };

  const ofProcess = pid ? files.get(pid) : undefined;
  const signal = { event, payload, env, late, file: ofProcess?.sessionId === conversation ? ofProcess : undefined };
  const role = hasNoTerminal ? "headless" : "terminal";
  return { conversation, process, role, phase: phaseOf(signal), isAside: startsNoRow(signal), signal };
}

function phaseOf({ event, payload: { reason } }: EventSignal): Phase {
  if (event === "SessionEnd") return reason === "clear" || reason === "resume" ? "cleared" : "closed";
  return event === "SessionStart" || event === "UserPromptSubmit" ? "opened" : undefined;
}

function startsNoRow({ event, env, file }: EventSignal): boolean {
  if (isModEvent(event)) return true;
  if (file) return !!file.spare || !!file.parkedJobId;
  // Until its pid file is read, a spare (pre-started) process looks like a new background session.
  return event === "SessionStart" && env.CLAUDE_CODE_SESSION_ATTENDED === "0";
}

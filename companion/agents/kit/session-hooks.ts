import type * as z from "zod";
import { shellCommand } from "../../../shared/text";
import type { Facts } from "../../sessions/evidence";
import type { Hook, Located, Phase } from "../observer";
import { id, name, oneOf, parsePayload, path, text, toolCall } from "./fields";

/** The fields that several agents give to their hooks alike. */
export const sessionPayload = toolCall.extend({
  session_id: id,
  cwd: path,
  transcript_path: path,
  /** Why a session has started, and why it has ended. */
  source: name,
  reason: name,
  prompt: text,
  notification_type: name,
});
type SessionPayload = z.infer<typeof sessionPayload>;

/** Makes the `locate` of such an agent. `phases` has each event that opens or closes a conversation. */
export const locateBy =
  <Event extends string, Payload extends SessionPayload>(
    events: readonly Event[],
    schema: z.ZodType<Payload>,
    phases: Partial<Record<Event, Phase>>,
  ) =>
  ({ event, payload }: Hook): Located<Payload & { event: Event }> => {
    if (!oneOf(events)(event)) return undefined;
    const signal = { ...parsePayload(schema, payload), event };
    const phase = phases[event] === "closed" && signal.reason === "clear" ? "cleared" : phases[event];
    return { conversation: signal.session_id, phase, signal };
  };

/** For an agent that resumes a conversation with `--resume`, in its folder. */
export const factsIn = (
  program: string,
  { session_id: id, cwd, source, transcript_path }: SessionPayload,
): Partial<Facts> => ({
  cwd,
  transcript: transcript_path,
  startedEmpty: source === undefined ? undefined : source === "startup" || source === "clear",
  resumeCommand: shellCommand(program, "--resume", id),
  resumeFolder: cwd,
});

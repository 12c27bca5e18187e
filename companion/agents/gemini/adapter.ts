import { createHash } from "node:crypto";
import { basename } from "node:path";
import * as z from "zod";
import { REQUEST_KINDS } from "../../../shared/protocol";
import { fieldsOf, shellCommand } from "../../../shared/text";
import type { Claim, Evidence, Testimony } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import type { Hook, ObserverContext } from "../agent";
import type { Caller } from "../kit/caller";
import { about, closed, opened, rowId, toTitle } from "../kit/claims";
import {
  describeMessage,
  describeQuestions,
  describeTool,
  SHELL,
  summariseTool,
  type Description,
} from "../kit/describe";
import { id, name, oneOf, parsePayload, path, text, toolCall } from "../kit/fields";
import { closeScreenDialogs } from "../kit/screen-dialogs";
import { isCut, RECOGNISED_LENGTH } from "../kit/partial";
import { asksForHeadless } from "./command-line";

export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "BeforeAgent",
  "AfterAgent",
  "BeforeTool",
  "AfterTool",
  "Notification",
] as const;

const details = z.object({
  type: name,
  title: text,
  command: text,
  filePath: text,
  fileDiff: text,
  planPath: text,
  serverName: text,
  toolName: text,
  prompt: text,
});

const payload = toolCall.extend({
  session_id: id,
  cwd: path,
  transcript_path: path,
  reason: name,
  source: name,
  prompt: text,
  prompt_response: text,
  notification_type: name,
  details: details.catch({}),
});
type Payload = z.infer<typeof payload>;

/** The reply of a turn that an API error ended. Gemini CLI gives no other sign of the error. */
const NO_REPLY = "[no response text]";

/** Turns Gemini CLI's hooks and terminal titles into evidence. It does no I/O of its own. */
export function createAdapter(
  { sessions, listHeadless }: ObserverContext,
  hidesTitle: (transcript: string) => boolean,
) {
  /** A dialog's notification does not say what is asked, so the question is kept from the call before it. */
  const questions = new Map<string, Description>();
  const atWork = new Map<string, string>();
  /** The rows whose title says idle only because it is no longer kept up, as after Hide Window Title in /settings. */
  const frozen = new Set<string>();
  const forget = (row: string) => [questions, atWork].forEach((kept) => kept.delete(row));

  function interpret(event: (typeof EVENTS)[number], payload: Payload, row: string): Claim[] {
    const session = sessions.get(row);
    const { tool_name: tool, tool_input: input, prompt_response: reply, details } = payload;
    switch (event) {
      case "BeforeAgent":
        atWork.delete(row);
        return [{ type: "turn-started", byUser: true, prompt: payload.prompt }];
      case "BeforeTool":
        atWork.set(row, summariseTool(tool, input));
        if (tool === "ask_user") questions.set(row, describeQuestions(input));
        return [{ type: "activity" }];
      case "Notification": {
        if (payload.notification_type !== "ToolPermission") return [];
        const key = keyOf(details.command ?? (details.filePath && basename(details.filePath)));
        const asked = details.type === "ask_user" ? questions.get(row) : undefined;
        // Gemini CLI shows one dialog at a time, and only once this event's hooks have all run.
        const earlier = closed(session, (open) => open.key !== key);
        return [{ type: "activity" }, ...earlier, opened(key, asked ?? describeDialog(details), { tentative: true })];
      }
      case "AfterTool": {
        forget(row);
        const { command, file_path: file } = fieldsOf(input);
        const keys = [keyOf(), keyOf(command), keyOf(typeof file === "string" ? basename(file) : undefined)];
        // The cut may have fallen before the file's name.
        const isUnnamed = isCut(input) && !command && !file;
        return [{ type: "activity" }, ...closed(session, ({ key }) => isUnnamed || keys.includes(key))];
      }
      case "AfterAgent":
        if (reply === NO_REPLY) return [{ type: "turn-ended", reason: "failed" }];
        return [{ type: "turn-ended", reason: "finished", reply }];
      default:
        return [];
    }
  }

  function hook({ event, payload: raw, env, at }: Hook, caller?: Caller & { isPiped?: boolean }): Evidence[] {
    if (!oneOf(EVENTS)(event)) return [];
    const parsed = parsePayload(payload, raw);
    const { session_id: agentSessionId, cwd, reason, prompt } = parsed;
    const row = rowId("gemini", agentSessionId);
    const known = sessions.get(row)?.facts;
    const say = (claims: Claim[]) => about(row, claims, `${event} hook`, at);
    // After /clear the next conversation of the same process takes this one's place.
    if (event === "SessionEnd") return reason === "clear" && known?.process ? [] : say([{ type: "ended" }]);
    const isHeadless = caller && (caller.isPiped || asksForHeadless(caller.args));
    if (isHeadless && !listHeadless()) return [];

    const process = caller && { pid: caller.pid, start: caller.start };
    const facts = {
      agent: "gemini",
      agentSessionId,
      process,
      terminal: { process, env },
      cwd,
      startedEmpty: event === "SessionStart" ? parsed.source !== "resume" : undefined,
      transcript: parsed.transcript_path,
      title: known?.title ?? toTitle(prompt),
      resumeCommand: shellCommand("gemini", "--resume", agentSessionId),
      resumeFolder: cwd,
    };
    const isSibling = ({ id, facts }: Session) =>
      id !== row && facts.agent === "gemini" && facts.process?.pid === caller?.pid;
    // /resume changes the conversation with no hook of its own.
    const previous = caller?.tty && !known ? sessions.all().filter(isSibling) : [];
    const succession = previous.map(({ id }): Claim => ({ type: "replaces", previous: id }));
    const passed = event === "BeforeAgent" || event === "BeforeTool" ? closeScreenDialogs(sessions.get(row)) : [];
    const lost = checkTitle(event, row, parsed.transcript_path);
    return say([{ type: "seen", facts }, ...succession, ...passed, ...lost, ...interpret(event, parsed, row)]);
  }

  /** Stops trusting an idle title that the settings have turned off, or that has stayed idle since before this turn. */
  function checkTitle(event: (typeof EVENTS)[number], row: string, transcript?: string): Claim[] {
    const { witness, turn } = sessions.get(row) ?? {};
    if (witness?.state !== "idle" || event === "SessionStart") return [];
    const isFrozen =
      event === "BeforeAgent" ? transcript && hidesTitle(transcript) : turn && !turn.end && witness.at < turn.startedAt;
    if (!isFrozen) return [];
    frozen.add(row);
    return [{ type: "witness-lost" }];
  }

  /** `title` is undefined where the session is in no pane. */
  function title({ id, witness }: Session, title: string | undefined, at: number): Evidence[] {
    const testimony = testify(title);
    if (testimony?.state === "idle" && frozen.has(id)) return [];
    if (testimony) frozen.delete(id);
    if (testimony?.state === witness?.state) return [];
    return about(id, [testimony ? { type: "witness", testimony } : { type: "witness-lost" }], "terminal title", at);
  }

  return {
    hook,
    title,
    activity: ({ id }: Session) => atWork.get(id),
    forget: ({ id }: Session) => [questions, atWork, frozen].forEach((kept) => kept.delete(id)),
  };
}

/** A request's key is saved in the state file, so the command or file name in it is hashed. */
const keyOf = (subject?: unknown): string =>
  createHash("sha1").update(String(subject).slice(0, RECOGNISED_LENGTH)).digest("base64");

function describeDialog(details: Payload["details"]): Description {
  const { type, title, command, filePath, fileDiff, planPath, serverName, toolName, prompt } = details;
  if (type === "ask_user") return describeMessage("question", title);
  if (type === "exit_plan_mode") return describeMessage("plan", planPath ?? title);
  if (type === "exec") return describeTool("Shell", { command }, SHELL);
  if (type === "edit") return describeTool("Edit", { file_path: filePath, diff: fileDiff });
  return describeTool(toolName ?? title, { server: serverName, description: prompt });
}

/** Whether this title is the first to say that the session's work is over. */
export const isEnding = ({ witness }: Session, title: string): boolean =>
  witness?.state === "running" && testify(title)?.state === "idle";

function testify(title = ""): Testimony | undefined {
  const witness = { sees: REQUEST_KINDS, undated: true };
  if (title.startsWith("✋  ")) return { ...witness, state: "waiting", reason: "other" };
  if (["✦  ", "⏲  "].some((mark) => title.startsWith(mark))) return { ...witness, state: "running" };
  return title.startsWith("◇  ") ? { ...witness, state: "idle" } : undefined;
}

import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { Testimony } from "../../sessions/evidence";
import type { AgentEvent, Tool, View } from "../events";
import { closed, digest, opened } from "../kit/claims";
import { describeMessage, describeQuestions, describeTool, SHELL, type Description } from "../kit/describe";
import { blindSpot, closeScreenDialogs } from "../kit/screen-dialogs";
import { factsIn } from "../kit/session-hooks";
import { toolFrom } from "../kit/tools";
import type { Signal } from "./payload";
import { trackRecording } from "./recording";

const TOOLS = { execute: ["run_shell_command"], edit: ["replace", "write_file"], read: ["read_file"] };

/** The reply of a turn that an API error ended. */
const NO_REPLY = "[no response text]";
/** The dialogs whose Yes shows at once: a command's process appears, and these other tools end in a moment. */
const SHOW_APPROVAL = ["exec", "edit", "ask_user", "exit_plan_mode"];
const MAY_BE_HELD = "it may be retrying, or asking about a usage limit";

export type Conversation = ReturnType<typeof follow>;

export function follow(hidesTitle: (transcript: string) => boolean) {
  /** A dialog's notification does not say what is asked, so the question is kept from the call before it. */
  let question: Description | undefined;
  /** The title says idle only because it is no longer kept up, as after Hide Window Title in /settings. */
  let isFrozen = false;
  /** With no call under way, it is waiting for the model. */
  const calls = new Map<string, Tool>();

  const recording = trackRecording();

  /** Calls have no ids, and one whose input has been changed meanwhile is known only by its tool. */
  function endCall(tool: Tool): string {
    const alike = [...calls].filter(([, { name }]) => name === tool.name);
    const [call = randomUUID()] = alike.find(([, { summary }]) => summary === tool.summary) ?? alike[0] ?? [];
    calls.delete(call);
    return call;
  }

  function interpret(signal: Signal, view: View, at: number): AgentEvent[] {
    const { tool_name: name, tool_input: input, prompt_response: reply, details } = signal;
    switch (signal.event) {
      case "BeforeAgent":
        calls.clear();
        return [...closeScreenDialogs(view), recording.start(signal.prompt), blindSpot(at, MAY_BE_HELD)];
      case "BeforeTool": {
        if (name === "ask_user") question = describeQuestions(input);
        const call = randomUUID();
        const tool = toolFrom(TOOLS, name, input);
        calls.set(call, tool);
        return [...closeScreenDialogs(view), { type: "activity" }, { type: "tool-started", call, tool }];
      }
      case "Notification": {
        if (signal.notification_type !== "ToolPermission") return [];
        const key = keyOf(details.command ?? (details.filePath && basename(details.filePath)));
        const asked = (details.type === "ask_user" && question) || describeDialog(signal);
        // Gemini CLI shows one dialog at a time, and only once this event's hooks have all run.
        const earlier = closed(view, (open) => open.key !== key);
        const announcesEnd = recording.isRead() && SHOW_APPROVAL.includes(details.type ?? "");
        return [{ type: "activity" }, ...earlier, opened(key, asked, { tentative: true, announcesEnd })];
      }
      case "AfterTool": {
        question = undefined;
        const call = endCall(toolFrom(TOOLS, name, input));
        const { command, file_path: file } = fieldsOf(input);
        const keys = [keyOf(), keyOf(command), keyOf(typeof file === "string" ? basename(file) : undefined)];
        // A hook that is cut short has no input, so it may be that of any dialog.
        const isUnnamed = input === undefined;
        return [
          { type: "activity" },
          { type: "tool-ended", call, ok: !signal.tool_response?.hasFailed },
          ...closed(view, ({ key }) => isUnnamed || keys.includes(key)),
          ...(calls.size ? [] : [blindSpot(at, MAY_BE_HELD)]),
        ];
      }
      case "AfterAgent":
        return recording.stop(reply === NO_REPLY ? undefined : (reply ?? ""), view);
      default:
        return [];
    }
  }

  /** Stops trusting an idle title that the settings have turned off, or that has stayed idle since before this turn. */
  function checkTitle({ event, transcript_path: transcript }: Signal, { status, turn, isInTurn }: View): AgentEvent[] {
    if (status?.state !== "idle" || event === "SessionStart") return [];
    if (event === "BeforeAgent") isFrozen = !!transcript && hidesTitle(transcript);
    else isFrozen = isInTurn && status.at < (turn?.startedAt ?? 0);
    return isFrozen ? [{ type: "status" }] : [];
  }

  return {
    hear: (signal: Signal, view: View, at: number): AgentEvent[] => [
      { type: "seen", facts: factsIn("gemini", signal) },
      ...checkTitle(signal, view),
      ...interpret(signal, view, at),
    ],

    hearTranscript: recording.hear,

    stateInTitle(title: string): Testimony | undefined {
      const shown = testify(title);
      if (shown && shown.state !== "idle") isFrozen = false;
      return isFrozen ? undefined : shown;
    },
  };
}

const keyOf = (subject?: unknown): string => digest(String(subject));

function describeDialog({ details, message }: Signal): Description {
  const { type, title, command, filePath, fileDiff, planPath, serverName, toolName, prompt } = details;
  if (!type) return describeMessage("permission", message);
  if (type === "ask_user") return describeMessage("question", title);
  if (type === "exit_plan_mode") return describeMessage("plan", planPath ?? title);
  if (type === "exec") return describeTool("Shell", { command }, SHELL);
  if (type === "edit") return describeTool("Edit", { file_path: filePath, diff: fileDiff });
  return describeTool(toolName ?? title, { server: serverName, description: prompt });
}

function testify(title: string): Testimony | undefined {
  if (title.startsWith("✋  ")) return { state: "waiting", reason: "other", undated: true };
  if (title.startsWith("✦  ") || title.startsWith("⏲  ")) return { state: "running", undated: true };
  return title.startsWith("◇  ") ? { state: "idle", undated: true } : undefined;
}

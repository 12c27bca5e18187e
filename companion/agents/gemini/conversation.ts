import { basename } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { Testimony } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { closed, digest, opened } from "../kit/claims";
import { describeMessage, describeQuestions, describeTool, SHELL, type Description } from "../kit/describe";
import { closeScreenDialogs } from "../kit/screen-dialogs";
import { factsIn } from "../kit/session-hooks";
import { toolFrom } from "../kit/tools";
import type { Signal } from "./payload";

const TOOLS = { execute: ["run_shell_command"], edit: ["replace", "write_file"], read: ["read_file"] };

/** The reply of a turn that an API error ended. Gemini CLI gives no other sign of the error. */
const NO_REPLY = "[no response text]";

export type Conversation = ReturnType<typeof follow>;

export function follow(hidesTitle: (transcript: string) => boolean) {
  /** A dialog's notification does not say what is asked, so the question is kept from the call before it. */
  let question: Description | undefined;
  /** The title says idle only because it is no longer kept up, as after Hide Window Title in /settings. */
  let isFrozen = false;

  function interpret(signal: Signal, view: View): AgentEvent[] {
    const { tool_name: name, tool_input: input, prompt_response: reply, details } = signal;
    switch (signal.event) {
      case "BeforeAgent":
        return [...closeScreenDialogs(view), { type: "turn-started", byUser: true, prompt: signal.prompt }];
      case "BeforeTool": {
        if (name === "ask_user") question = describeQuestions(input);
        // Calls have no ids.
        const tool = toolFrom(TOOLS, name, input);
        return [...closeScreenDialogs(view), { type: "activity" }, { type: "tool-started", call: tool.summary, tool }];
      }
      case "Notification": {
        if (signal.notification_type !== "ToolPermission") return [];
        const key = keyOf(details.command ?? (details.filePath && basename(details.filePath)));
        const asked = (details.type === "ask_user" && question) || describeDialog(signal);
        // Gemini CLI shows one dialog at a time, and only once this event's hooks have all run.
        const earlier = closed(view, (open) => open.key !== key);
        return [{ type: "activity" }, ...earlier, opened(key, asked, { tentative: true })];
      }
      case "AfterTool": {
        question = undefined;
        const { command, file_path: file } = fieldsOf(input);
        const keys = [keyOf(), keyOf(command), keyOf(typeof file === "string" ? basename(file) : undefined)];
        // A hook that is cut short has no input, so it may be that of any dialog.
        const isUnnamed = input === undefined;
        return [
          { type: "activity" },
          { type: "tool-ended", call: toolFrom(TOOLS, name, input).summary, ok: !signal.tool_response?.error },
          ...closed(view, ({ key }) => isUnnamed || keys.includes(key)),
        ];
      }
      case "AfterAgent":
        if (reply === NO_REPLY) return [{ type: "turn-ended", reason: "failed" }];
        return [{ type: "turn-ended", reason: "finished", reply }];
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
    hear: (signal: Signal, view: View): AgentEvent[] => [
      { type: "seen", facts: factsIn("gemini", signal) },
      ...checkTitle(signal, view),
      ...interpret(signal, view),
    ],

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

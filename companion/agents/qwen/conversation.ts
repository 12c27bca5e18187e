import { fieldsOf } from "../../../shared/text";
import type { Testimony } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { closed, digest, opened } from "../kit/claims";
import {
  describeMessage,
  describePlan,
  describeQuestions,
  describeTool,
  SHELL,
  type Description,
} from "../kit/describe";
import { MAX_ITEMS, type ToolCall } from "../kit/fields";
import { factsIn } from "../kit/session-hooks";
import { toolFrom } from "../kit/tools";
import type { Origin } from "../observer";
import { promptOf, type Signal } from "./payload";
import { attemptsIn, figuresIn } from "./transcript";

const TOOLS = { execute: ["run_shell_command"], edit: ["edit", "write_file", "notebook_edit"], read: ["read_file"] };

/** The owner of the events that name no subagent. */
const MAIN = "main";

export type Conversation = ReturnType<typeof follow>;

export function follow({ runner }: Pick<Origin<unknown>, "runner">) {
  /** Calls that may get a dialog. Another hook can settle one, and a background subagent's is refused unasked. */
  let asked: { owner: string; stamp: number; description: Description }[] = [];
  /** When each agent was last known to have no dialog. Notifications are not awaited, so they can come after that. */
  const movedOnAt = new Map<string, number>();
  let background: string[] = [];
  /** The main agent has stopped, but a stop hook may yet send it back. Its word that it is idle can be seconds late. */
  let stop: { reply?: string } | undefined;
  let promptId: string | undefined;

  function interpret(signal: Signal, view: View, at: number): AgentEvent[] {
    const { agent_id: owner = MAIN, timestamp: stamp = at, last_assistant_message: reply } = signal;
    // A turn that Qwen Code starts by itself, as when a background command ends, has no prompt hook.
    const isAtRest = !!view.turn?.end || view.status?.state === "idle";
    const atWork: AgentEvent = { type: "activity", turn: isAtRest && owner === MAIN ? `${stamp}` : undefined };
    const batchEnded: AgentEvent = { type: "tool-ended", owner: signal.agent_id, ok: true };

    /** No tool of a batch starts until each of the batch's dialogs is answered. */
    function moveOn(): AgentEvent[] {
      movedOnAt.set(owner, stamp);
      asked = asked.filter((call) => call.owner !== owner);
      return closed(view, ({ key }) => key.startsWith(`${owner} `));
    }

    function dropDialogs(): AgentEvent[] {
      moveOn();
      return closed(view, ({ key }) => !background.some((id) => key.startsWith(`${id} `)));
    }

    function endTurn(reason: "finished" | "failed" | "interrupted", reply?: string): AgentEvent[] {
      const dropped = dropDialogs();
      stop = undefined;
      // The turn goes on while a subagent works in the background, since its result is handed to the main agent.
      return background.length && reason !== "failed" ? dropped : [...dropped, { type: "turn-ended", reason, reply }];
    }

    function openDialog(): AgentEvent[] {
      // The stamp pairs a notification with its call, and makes a repeat of it the same request.
      const call = asked.findLast((each) => each.owner === owner && each.stamp <= stamp);
      const description = call?.description ?? describeMessage("permission", signal.message);
      const key = `${owner} ${stamp} ${digest(description.summary)}`;
      return [atWork, opened(key, description, { outlivesTurn: owner !== MAIN, announcesEnd: true })];
    }

    const lastStamp = movedOnAt.get(owner) ?? 0;
    // A last stamp in the future shows that the clock has been set back.
    if (stamp < lastStamp && lastStamp <= at) return [];

    if (owner === MAIN) promptId = signal.prompt_id ?? promptId;

    switch (signal.event) {
      case "SessionStart":
      case "SessionEnd":
        return [];

      case "UserPromptSubmit": {
        // A stop hook that sends the agent back has its words heard as a prompt, though not as a submitted one.
        const prompt = owner === MAIN && (stop ? signal.submitted_prompt : promptOf(signal));
        const goesOn: AgentEvent = owner === MAIN && stop ? { type: "turn-started", byUser: false } : atWork;
        if (owner === MAIN) stop = undefined;
        return [...moveOn(), batchEnded, prompt ? { type: "turn-started", byUser: true, prompt } : goesOn];
      }

      case "PermissionRequest": {
        // This hook may have been cut short, though the later one that opens the request arrives whole.
        const description = { ...describeCall(signal), isPartial: signal.tool_input === undefined || undefined };
        asked = [...asked.slice(1 - MAX_ITEMS), { owner, stamp, description }];
        return [atWork];
      }

      case "Notification":
        if (signal.notification_type === "permission_prompt") return openDialog();
        // This follows every end of a turn, and is the only sign of Esc.
        if (signal.notification_type !== "idle_prompt") return [];
        if (!view.turn?.end) return stop ? endTurn("finished", stop.reply) : endTurn("interrupted");
        stop = undefined;
        return moveOn();

      case "PreToolUse": {
        const tool = toolFrom(TOOLS, signal.tool_name, signal.tool_input);
        const call = signal.tool_use_id ?? `${stamp}`;
        return [...moveOn(), atWork, { type: "tool-started", call, owner: signal.agent_id, tool }];
      }

      case "PostToolUseFailure":
        return signal.tool_use_id ? [{ type: "tool-ended", call: signal.tool_use_id, ok: false }] : [];

      case "Stop":
        if (owner !== MAIN) return moveOn();
        background = signal.background_tasks?.flatMap(({ id, status }) => (status === "running" ? id : [])) ?? [];
        if (stamp === movedOnAt.get(MAIN) && isAtRest) return [];
        if (runner().role === "headless") return [atWork, ...endTurn("finished", reply)];
        stop = { reply };
        return background.length ? [atWork, ...dropDialogs()] : [atWork, ...dropDialogs(), { type: "stopping", reply }];

      case "StopFailure":
        return owner === MAIN ? endTurn("failed", reply) : moveOn();

      case "SubagentStop":
        background = background.filter((id) => id !== owner);
        return owner === MAIN ? [] : [...moveOn(), batchEnded, atWork];
    }
  }

  return {
    hear: (signal: Signal, view: View, at: number): AgentEvent[] => [
      // A subagent can have a folder and a transcript of its own.
      { type: "seen", facts: signal.agent_id ? {} : factsIn("qwen", signal) },
      ...interpret(signal, view, at),
      { type: "noted", notes: signal.permission_mode && !signal.agent_id ? { mode: signal.permission_mode } : {} },
    ],

    hearTranscript: (lines: string[], view: View) => [
      ...(view.isInTurn ? attemptsIn(lines, promptId, view.turn?.startedAt) : []),
      ...figuresIn(lines),
    ],

    /** The title speaks for the main agent alone. An idle session that has a name shows only that name. */
    stateInTitle(title: string): Testimony | undefined {
      if (title.startsWith("✳\uFE0E ")) return { state: "waiting", reason: "other", undated: true };
      if (title.startsWith("◐\uFE0E ")) return { state: "running", undated: true };
      return title.startsWith("Qwen - ") && !background.length && !stop ? { state: "idle", undated: true } : undefined;
    },
  };
}

function describeCall({ tool_name: tool, tool_input: input }: ToolCall): Description {
  const { plan } = fieldsOf(input);
  if (tool === "ask_user_question") return describeQuestions(input);
  if (tool === "exit_plan_mode") return describePlan(typeof plan === "string" ? plan : "");
  return tool === "run_shell_command" ? describeTool("Shell", input, SHELL) : describeTool(tool, input);
}

import type { AgentEvent } from "../events";
import { closed, opened } from "../kit/claims";
import { describeMessage } from "../kit/describe";
import { showsApproval } from "../kit/tools";
import { running, scheduledWorkOf } from "./background";
import type { EventContext } from "./memory";
import { interpretNotification, NOTIFIED } from "./notifications";
import type { Event, Payload } from "./payload";
import { SHELL_NOTE } from "./pid-file";
import { hearDialogEnd } from "./subagent-dialogs";
import { HAND_OVER_MS } from "./team";
import { describeCall, toolOf } from "./tools";

/** How long after the pid file has ended a wait the hook for that wait's request can still arrive. */
const LATE_REQUEST_MS = 1000;

export const FROM_SUBAGENT = "A subagent is asking. Answer this in the terminal.";

/** What one hook event says about the state of its conversation. */
export function interpret(event: Event, payload: Payload, context: EventContext): AgentEvent[] {
  const { memory, view, at, late } = context;
  const { calls, team } = memory;
  const { agent_id: owner, prompt_id: turn, tool_use_id: call = "call" } = payload;
  const open = view.requests.map(({ key }) => key);
  const close = (...keys: (string | undefined)[]): AgentEvent[] => closed(view, ({ key }) => keys.includes(key));
  // A subagent's events carry the id of whichever turn the main agent is on.
  const activity: AgentEvent = { type: "activity", turn: owner ? undefined : turn };
  const reply = payload.last_assistant_message;
  team.hear(event, payload, at);
  const teamwork: AgentEvent[] = team.isAtWork() ? [{ type: "chore", active: true }] : [];

  switch (event) {
    case "SessionStart":
    case "SessionEnd":
    case "HandOver":
    case "Measure":
    case "SubagentDialog":
      return [];

    case "SubagentDialogEnd":
      return hearDialogEnd(payload, context);

    case "Retry":
      return [{ type: "retrying" }];

    case "Response":
      return [activity];

    case "TurnComplete":
      return settleEnd(context);

    case "UserPromptSubmit":
      memory.unsettledEnd = undefined;
      if (isTyped(payload)) calls.abandon();
      return [{ type: "turn-started", turn, byUser: isTyped(payload), prompt: payload.prompt }];

    case "PreToolUse":
      return calls.began(payload, owner)
        ? [activity, { type: "tool-started", call, owner, tool: toolOf(payload) }]
        : [activity];

    case "PermissionRequest": {
      const key = calls.asked(payload, owner, at, (key) => open.includes(key));
      if (!key) return [activity];
      // The dialog may not be up: a subagent's opens only after every hook has run, and a late hook's may have closed.
      const tentative = owner !== undefined || late || Math.abs(at - (memory.bareWaitEndedAt ?? 0)) < LATE_REQUEST_MS;
      const description = describeCall(payload);
      const announcesEnd = description.kind !== "permission" || showsApproval(toolOf(payload));
      const traits = { tentative, announcesEnd, outlivesTurn: !!owner, cannotAnswer: owner && FROM_SUBAGENT };
      const mayApproveItself = context.hasApprover();
      return [activity, opened(key, description, { ...traits, mayApproveItself }), ...close(NOTIFIED)];
    }

    case "PostToolUse":
    case "PostToolUseFailure": {
      const ended: AgentEvent = { type: "tool-ended", call, ok: event === "PostToolUse", tool: toolOf(payload) };
      return [activity, ended, ...close(NOTIFIED, calls.finished(payload, owner, at))];
    }

    // This is the only hook that tells of a call that was refused.
    case "PostToolBatch": {
      const ended = payload.tool_calls?.filter(({ tool_use_id: id }) => id) ?? [];
      return ended.flatMap((each) => interpret("PostToolUseFailure", { ...payload, ...each }, context));
    }

    case "Elicitation": {
      // The server's tool is running, so it has been allowed. The pid file shows that for too short a time to be read.
      const allowed = view.requests.find(({ tool }) => tool?.startsWith(`mcp__${payload.mcp_server_name}__`));
      const form = describeMessage("question", payload.message, payload.mcp_server_name);
      return [
        ...close(allowed?.key),
        opened(elicitationKey(payload), form, { outlivesTurn: !!owner, announcesEnd: true }),
      ];
    }

    case "ElicitationResult":
      return close(elicitationKey(payload), NOTIFIED);

    case "Notification":
      if (payload.notification_type === "idle_prompt" && memory.unsettledEnd) return settleEnd(context);
      return interpretNotification(payload, context);

    case "Stop": {
      const abandoned = close(...calls.abandon());
      memory.subagentsAtWork = running(payload, "subagent").length > 0;
      if (memory.subagentsAtWork) return [activity, ...abandoned];
      const note = running(payload, "shell").length ? SHELL_NOTE : undefined;
      const outlook = {
        note,
        scheduledWork: scheduledWorkOf(payload),
        pauseMs: team.exists() ? HAND_OVER_MS : undefined,
      };
      memory.unsettledEnd = [{ type: "turn-ended", turn, reason: "finished", reply, ...outlook }, ...teamwork];
      // The pid file stays busy while other stop hooks run. Without it, the mod tells when they have.
      return !memory.file && context.hasMod ? [activity, ...abandoned] : settleEnd(context);
    }

    case "StopFailure":
      if (owner) return close(...calls.abandon(owner));
      memory.unsettledEnd = undefined;
      calls.abandon();
      return [{ type: "turn-ended", turn, reason: "failed", reply }, ...teamwork];

    case "Interrupt":
      memory.unsettledEnd = undefined;
      calls.abandon();
      // Esc goes to a dialog first, so none is left open, a subagent's included.
      return [...close(...open), { type: "turn-ended", turn, reason: "interrupted" }, ...teamwork];

    case "SubagentStop":
      if (!owner) return [];
      return [...close(...calls.abandon(owner), `teammate:${owner}`), { type: "tool-ended", owner, ok: false }];

    case "PreCompact":
      // Automatic compaction is part of a turn. A user who typed /compact has seen the last reply.
      return payload.trigger === "manual"
        ? [
            { type: "noted", notes: { isViewed: true } },
            { type: "chore", active: true },
          ]
        : [];

    case "PostCompact":
      return [{ type: "chore", active: false }];
  }
}

function settleEnd({ memory }: EventContext): AgentEvent[] {
  const end = memory.unsettledEnd ?? [];
  memory.unsettledEnd = undefined;
  return end;
}

/** Claude Code also prompts itself, when background work ends. */
export const isTyped = ({ prompt }: Pick<Payload, "prompt">): boolean => !prompt?.startsWith("<task-notification>");

const elicitationKey = ({ mcp_server_name: server = "" }: Payload): string => `elicitation:${server}`;

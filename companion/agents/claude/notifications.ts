import type { AgentEvent, View } from "../events";
import { closed, opened } from "../kit/claims";
import { describeMessage, type Description } from "../kit/describe";
import type { EventContext } from "./memory";
import type { Payload } from "./payload";
import type { PidFile } from "./pid-file";
import { describeCall } from "./tools";

/** The key of a request that is known only from a notification. */
export const NOTIFIED = "notification";
/** The key of a question that leaves the prompt free, as the sandbox's about a host does. */
export const CARD = "card";

/** The pid file's status does not cover these dialogs, but the file changes when they close. */
const IN_PID_FILE = { unwitnessed: true, announcesEnd: true };

const FROM_TEAMMATE = "A teammate is asking, in a dialog that no hook can answer.";

/** Most notifications come seconds late and name no request, so they only stand in for what was missed. */
export function interpretNotification(payload: Payload, context: EventContext): AgentEvent[] {
  const { view, memory } = context;
  const { file } = memory;
  const { notification_type: type } = payload;
  if (type === "idle_prompt") {
    const isKnownBetter = view.status || memory.subagentsAtWork || memory.team.isAtWork();
    return isKnownBetter ? [] : [{ type: "turn-ended", reason: "ready" }];
  }
  if (type === "worker_permission_prompt") return teammateAsks(payload, context);
  if (view.requests.length) return [];
  // The pid file shows these two as a menu and as a free prompt. `closeNotified` ends them.
  if (type === "agent_needs_input") return [opened(NOTIFIED, fromMessage("question", payload), IN_PID_FILE)];
  if (type === "permission_prompt" && file?.takesClicks && file.status !== "waiting")
    return [opened(CARD, fromMessage("permission", payload), { ...IN_PID_FILE, outlivesTurn: true })];

  if ((type !== "permission_prompt" && type !== "elicitation_dialog") || view.status) return [];
  const kind = type === "permission_prompt" ? "permission" : "question";
  return [{ type: "activity", turn: payload.prompt_id }, opened(NOTIFIED, fromMessage(kind, payload))];
}

/** A teammate in a pane has its dialogs drawn by the lead. They fire no `PermissionRequest`. */
function teammateAsks(payload: Payload, { view, memory: { team, calls }, at }: EventContext): AgentEvent[] {
  const [, name = "", tool = ""] = /^(.+) needs permission for (\S+)$/.exec(payload.message ?? "") ?? [];
  const traits = { tentative: true, outlivesTurn: true, cannotAnswer: FROM_TEAMMATE };
  const call = team.callOf(name, tool);
  if (!call) return [opened(`teammate:${name}`, fromMessage("permission", payload), traits)];
  const key = calls.asked(call, name, at, (key) => view.requests.some((open) => open.key === key));
  return key ? [opened(key, describeCall(call), traits)] : [];
}

/** No hook ends a dialog that only a notification told of, so a change in the pid file does. */
export function closeNotified(view: View, file: PidFile, hasMovedOn: boolean): AgentEvent[] {
  return closed(view, ({ key, unwitnessed }) =>
    key === CARD ? !file.takesClicks : key === NOTIFIED && unwitnessed && hasMovedOn,
  );
}

const fromMessage = (kind: Description["kind"], { message, mcp_server_name: server }: Payload): Description =>
  describeMessage(kind, message, server);

import { fieldsOf } from "../../../shared/text";
import type { Testimony } from "../../sessions/evidence";
import type { ToolCall } from "../kit/fields";
import { running } from "./background";
import type { Event, Payload } from "./payload";
import type { Teammate } from "./team-file";
import { testify, type PidFile } from "./pid-file";

/** Members read their messages once a second, so a team can look idle for longer than that between two hand-overs. */
export const HAND_OVER_MS = 2000;

export type Team = ReturnType<typeof trackTeam>;

/**
 * Follows the agent team that a session leads, if any. A teammate has no row: its work and its dialogs are the lead's.
 * While a teammate has a pane, the lead's pid file says `busy` even if nobody works, so hooks must tell the rest.
 */
export function trackTeam() {
  const members = new Set<string>();
  /** Each teammate that is at work, with its latest tool calls that have not completed. */
  const atWork = new Map<string, ToolCall[]>();
  /** Teammates' names by their agent ids, since the mod's events have only the id. */
  const names = new Map<string, string>();
  let leadEndedAt = -Infinity;
  let exists = false;
  let isInProcess = false;
  /** The lead has ended its turn, and no report is on its way to start another. */
  let leadRests = false;

  function setToWork(name: string) {
    exists = true;
    members.add(name);
    atWork.set(name, atWork.get(name) ?? []);
  }

  function stopWork(name: string, endedBy?: string) {
    atWork.delete(name);
    if (endedBy === "SessionEnd") {
      members.delete(name);
      return;
    }
    exists = true;
    members.add(name);
    // Unless it was interrupted, the teammate reports. That starts a turn of the lead, whose end is the next rest.
    if (endedBy !== "Interrupt") leadRests = false;
  }

  function hearTeammate(name: string, event: Event, { tool_name, tool_use_id, tool_input, ended_by }: Payload) {
    if (event === "SubagentStop") return stopWork(name, ended_by);
    // A completion is not awaited and may come after its turn, so it is no sign of work.
    if (event === "PreToolUse" || event === "HandOver") setToWork(name);
    const others = atWork.get(name)?.filter((call) => call.tool_use_id !== tool_use_id);
    if (!others) return;
    if (event === "PreToolUse") atWork.set(name, [...others.slice(-9), { tool_name, tool_use_id, tool_input }]);
    else if (event.startsWith("PostToolUse")) atWork.set(name, others);
  }

  function hearLead(event: Event, payload: Payload, at: number) {
    const { tool_name: tool, tool_input: input, tool_response: spawned } = payload;
    const isWork = event === "UserPromptSubmit" || event === "PreToolUse" || event === "HandOver";
    if (isWork && at >= leadEndedAt) leadRests = false;
    if (spawned) {
      setToWork(spawned.name);
      isInProcess = spawned.tmux_pane_id === "in-process";
    }
    if (event === "PostToolUse" && tool === "SendMessage") {
      const { to } = fieldsOf(input);
      for (const name of members) if (to === name || to === "*") setToWork(name);
    }
    if (event === "Stop") exists = running(payload, "teammate").length > 0;
    if (!exists) for (const each of [members, atWork, names]) each.clear();
    const isOver = /^(Stop|StopFailure|Interrupt)$/.test(event) || payload.notification_type === "idle_prompt";
    if (!isOver) return;
    leadEndedAt = at;
    leadRests = !running(payload, "subagent").length;
  }

  /** What the hooks say of a team whose pid file says only that it exists. */
  function behindBusy({ status }: PidFile) {
    if (status !== "busy" || !exists || isInProcess) return undefined;
    return leadRests && !atWork.size ? "resting" : "working";
  }

  return {
    exists: () => exists,
    isAtWork: () => atWork.size > 0,
    behindBusy,

    hear(event: Event, payload: Payload, at: number) {
      const { agent_id: owner, agent_type: type = "" } = payload;
      if (owner && members.has(type)) names.set(owner, type);
      const teammate = payload.teammate_name ?? (owner && names.get(owner));
      if (teammate) hearTeammate(teammate, event, payload);
      else if (!owner) hearLead(event, payload, at);
    },

    /** Takes up a team that was formed while no companion listened. */
    restore(teammates: Teammate[], isLeadAtRest: boolean) {
      exists = true;
      leadRests = isLeadAtRest;
      for (const { name, isActive } of teammates) {
        members.add(name);
        if (isActive) setToWork(name);
      }
    },

    /** The pid file's status, corrected. */
    testify(file: PidFile): Testimony | undefined {
      const hidden = behindBusy(file);
      if (exists && file.status === "idle") isInProcess = true;
      if (!hidden) return testify(file);
      return hidden === "resting" ? { state: "idle" } : { state: "running", cannotVouch: true };
    },

    /** The call that a teammate asks about, unless several would fit. */
    callOf(name: string, tool: string): ToolCall | undefined {
      const [call, another] = atWork.get(name)?.filter(({ tool_name }) => tool_name === tool) ?? [];
      return another ? undefined : call;
    },
  };
}

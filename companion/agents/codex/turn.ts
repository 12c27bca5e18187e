import QuickLRU from "quick-lru";
import { excerpt, fieldsOf } from "../../../shared/text";
import type { IdleReason } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { trackCalls } from "../kit/calls";
import { closed, opened } from "../kit/claims";
import { causeOf, describePlan, describeQuestions, type Description } from "../kit/describe";
import type { ToolCall } from "../kit/fields";
import { showsApproval } from "../kit/tools";
import { readablePrompt } from "./async-question";
import {
  ASYNC_QUESTION,
  describeCall,
  describeInput,
  FROM_SUBAGENT,
  NO_DAEMON,
  offerFor,
  QUESTION,
  TERMINAL_INPUT,
  toolOf,
} from "./describe";
import { isForm, MCP_PREFIX } from "./forms";
import type { Payload } from "./payload";
import { callOf, hasFailed, type Entry } from "./rollout";

const STILL_AT_WORK = "Codex is still at work. Until its turn ends, only its terminal takes the answer.";
/** Beckon can find the daemon's request for these kinds of dialog. */
const ANSWERABLE = [QUESTION, "Bash", "apply_patch", TERMINAL_INPUT];

/** A rollout's line that is much longer than this is not read. */
const LONGEST_LOGGED_REPLY = 500_000;

/** A subagent that is interrupted may fire no hook, so one that is silent for this long counts as gone. */
const SUBAGENT_SILENCE_MS = 10 * 60_000;
const KEPT_CALLS = 32;

/** An async question and the plan dialog stay up when the turn ends, and no witness sees them. */
const LASTING = { outlivesTurn: true, unwitnessed: true };
const closeLasting = (view: View) => closed(view, ({ unwitnessed }) => unwitnessed);

/** A thread's turn, as its hooks and its rollout tell it. */
export class Turn {
  isOpen: boolean;
  /** The thread's hooks are trusted, so they tell of each prompt and each call. */
  isHooked = false;
  /** An MCP server's tool has been called, so a wait that no hook explains may be that server's form. */
  usesMcp: boolean;
  /** How many subagents its hooks have told the start of, and not the end. */
  private subagents = 0;
  private subagentHeardAt = 0;
  /** The calls whose failure is in the rollout. Their hook, if one follows, does not tell of it. */
  private failedCalls = new QuickLRU<string, true>({ maxSize: KEPT_CALLS });
  /** The command of each of the latest calls, any of which may have left a terminal open. */
  private commands = new QuickLRU<unknown, string>({ maxSize: KEPT_CALLS });
  private asyncQuestion?: ToolCall;
  // Match by the command alone: a request's input has a description that its tool call's lacks.
  private calls = trackCalls(({ tool_input }) => fieldsOf(tool_input).command ?? tool_input);
  /** A model answers the requests, and no person is asked. */
  private hasReviewer = false;
  /** The id of the last `/compact` turn. */
  private compaction?: string;
  /** The plan that the open turn has proposed. */
  private plan?: string;
  /** The last turn whose start is in the rollout, and the last that has had a `Stop`. */
  private logged?: string;
  private stopped?: string;

  constructor(restored?: View) {
    this.isOpen = !!restored?.isInTurn;
    this.usesMcp = !!restored?.requests.some(isForm);
  }

  subagentsAt(now: number): number {
    return now - this.subagentHeardAt < SUBAGENT_SILENCE_MS ? this.subagents : 0;
  }

  hear(payload: Payload, view: View, at: number, isInDaemon: boolean): AgentEvent[] {
    const { event, agent_id: owner, turn_id: turn } = payload;
    this.isHooked = true;
    if (owner) this.subagentHeardAt = at;
    if (/Tool|Permission/.test(event)) return this.hearOfCall(payload, view, at, isInDaemon);
    if (owner) return event === "SubagentStop" || event === "Interrupt" ? this.endSubagent(owner, view) : [];

    switch (event) {
      case "UserPromptSubmit":
        return this.start(view, turn, true, payload.prompt && readablePrompt(payload.prompt));
      case "Stop":
        return this.stop(payload, isInDaemon);
      case "Interrupt":
        return this.cut(view, turn, "interrupted");
      case "PreCompact":
        // Automatic compaction is part of a turn. /compact is a turn of its own, which ends with no alert.
        if (payload.trigger !== "manual") return [];
        this.compaction = turn;
        return this.start(view, turn, true);
      case "PostCompact":
        return turn && turn === this.compaction ? [this.end(turn, "ready")] : [];
      default:
        return [];
    }
  }

  /** The rollout repeats the hooks, and alone reports errors and plans. */
  read(entry: Entry, view: View, isInDaemon: boolean): AgentEvent[] {
    const { turn_id: turn, last_agent_message: reply } = entry;
    const isKnown = !!turn && view.knownTurns.includes(turn);
    const isOver = isKnown && (view.turn?.id !== turn || !view.isInTurn);

    switch (entry.kind) {
      case "session_meta":
        return [];
      case "turn_context":
        this.hasReviewer = /^(auto_review|guardian_subagent)$/.test(entry.approvals_reviewer ?? "");
        return [];
      case "item_completed":
        if (entry.item?.id && hasFailed(entry)) return this.failCall(entry.item.id);
        if (entry.item?.type === "Plan") this.plan = entry.item.text ?? "";
        return entry.item?.type === "UserMessage" && !this.isHooked ? closeLasting(view) : [];
      case "call":
        return this.isHooked ? [] : this.passQuestion(callOf(entry), view, isInDaemon);
      case "task_started":
        this.logged = turn;
        this.isOpen ||= !isOver;
        return isKnown ? [] : this.start(view, turn, (entry.turn_attribution?.turn_trigger ?? "user") === "user");
      case "turn_aborted":
        return isOver ? [] : this.cut(view, turn, "interrupted");
      case "task_complete":
        if (entry.error) return this.cut(view, turn, "failed", causeOf(entry.error.message));
        if (isOver) return this.proposePlan(turn);
        if (turn !== this.compaction && (reply || turn === this.stopped || this.plan !== undefined))
          return this.finish(turn, reply);
        return [this.end(turn, "ready")];
    }
  }

  startCall(call: ToolCall, owner?: string): AgentEvent[] {
    const tool = toolOf(call);
    if (tool.command) this.commands.set(idOf(call), excerpt(tool.command));
    this.usesMcp ||= tool.name.startsWith(MCP_PREFIX);
    return this.calls.began(call, owner) ? [{ type: "tool-started", call: idOf(call), owner, tool }] : [];
  }

  openAsyncQuestion(call: ToolCall, isInDaemon: boolean): AgentEvent {
    this.asyncQuestion = call;
    const cannotAnswer = isInDaemon ? STILL_AT_WORK : NO_DAEMON;
    return opened(idOf(call), describeQuestions(call.tool_input), { ...LASTING, cannotAnswer });
  }

  /**
   * For a thread at rest in the daemon. During a turn, the daemon can hold an answer from the terminal with no sign of
   * it, so the agent could get two.
   */
  offerAsyncQuestion({ requests }: View): AgentEvent[] {
    const { tool_use_id: key, tool_input: input } = this.asyncQuestion ?? {};
    const request = requests.find((open) => open.key === key);
    if (!request || request.offer || request.isPartial) return [];
    return [{ type: "noted", notes: { answers: { key: request.key, offer: offerFor(request, input).offer } } }];
  }

  finish(turn?: string, reply?: string): AgentEvent[] {
    return [this.end(turn, "finished", reply), ...this.proposePlan(turn)];
  }

  /** Ends a turn after Esc or an error. Any async question or plan dialog goes with it. */
  cut(view: View, turn: string | undefined, reason: IdleReason, cause?: string): AgentEvent[] {
    this.plan = undefined;
    return [...closeLasting(view), this.end(turn, reason, cause)];
  }

  /** Another hook may send the agent back. The daemon stays active meanwhile; without it, the rollout has the last word. */
  private stop({ turn_id: turn, last_assistant_message: reply = "" }: Payload, isInDaemon: boolean): AgentEvent[] {
    this.stopped = turn;
    const awaitsRollout = !isInDaemon && turn && turn === this.logged && reply.length < LONGEST_LOGGED_REPLY;
    return awaitsRollout ? [{ type: "activity", turn }] : this.finish(turn, reply || undefined);
  }

  private start(view: View, turn: string | undefined, byUser: boolean, prompt?: string): AgentEvent[] {
    this.isOpen = true;
    this.plan = undefined;
    return [...closeLasting(view), { type: "turn-started", turn, byUser, prompt }];
  }

  private end(turn: string | undefined, reason: IdleReason, reply?: string): AgentEvent {
    this.isOpen = false;
    this.calls.abandon();
    return { type: "turn-ended", turn, reason, reply };
  }

  /** A turn that proposed a plan ends in "Implement this plan?". */
  private proposePlan(turn?: string): AgentEvent[] {
    const { plan } = this;
    this.plan = undefined;
    return plan === undefined ? [] : [opened(`plan:${turn}`, describePlan(plan), LASTING)];
  }

  /** Opens a request if the call is an async question, and closes earlier ones: the agent has moved past them. */
  private passQuestion(call: ToolCall, view: View, isInDaemon: boolean): AgentEvent[] {
    const passed = closed(view, ({ unwitnessed, key }) => unwitnessed && key !== idOf(call));
    return call.tool_name === ASYNC_QUESTION ? [...passed, this.openAsyncQuestion(call, isInDaemon)] : passed;
  }

  /** Input to a terminal has no hook before its request, which has an id of its own instead. */
  private hearOfRequest(payload: Payload, view: View, at: number, isInDaemon: boolean): AgentEvent[] {
    const { agent_id: owner, tool_name: name, tool_input: input } = payload;
    const { approval_id: id, parent_call_id: parent } = fieldsOf(input);
    const isInput = name === TERMINAL_INPUT && typeof id === "string";
    if (isInput) this.calls.began({ ...payload, tool_use_id: id }, owner);
    const key = this.calls.asked(payload, owner, at, (asked) => view.requests.some((open) => open.key === asked));
    const description = isInput ? describeInput(input, this.commands.get(parent)) : describeCall(payload);
    return key ? [dialog(key, description, payload, isInDaemon)] : [];
  }

  private failCall(call: string): AgentEvent[] {
    this.failedCalls.set(call, true);
    return [{ type: "tool-ended", call, ok: false }];
  }

  private endSubagent(owner: string, view: View): AgentEvent[] {
    const keys = this.calls.abandon(owner);
    this.subagents = Math.max(0, this.subagents - 1);
    return [{ type: "tool-ended", owner, ok: false }, ...closed(view, ({ key }) => keys.includes(key))];
  }

  private hearOfCall(payload: Payload, view: View, at: number, isInDaemon: boolean): AgentEvent[] {
    const { event, agent_id: owner, tool_name: name } = payload;
    const call = idOf(payload);
    // A subagent has turns of its own.
    const activity: AgentEvent = { type: "activity", turn: owner ? undefined : payload.turn_id };

    if (event === "PreToolUse") {
      const passed = owner ? [] : this.passQuestion(payload, view, isInDaemon);
      const asked = name === QUESTION ? [dialog(call, describeQuestions(payload.tool_input), payload, isInDaemon)] : [];
      return [activity, ...this.startCall(payload, owner), ...passed, ...asked];
    }
    if (event === "PermissionRequest")
      return this.hasReviewer ? [activity] : [activity, ...this.hearOfRequest(payload, view, at, isInDaemon)];

    if (name?.endsWith("spawn_agent")) {
      this.subagents = this.subagentsAt(at) + 1;
      this.subagentHeardAt = at;
    }
    const request = this.calls.finished(payload, owner, at);
    const ok = !this.failedCalls.has(call);
    const tool = ok && payload.tool_input ? toolOf(payload) : undefined;
    const ended: AgentEvent = { type: "tool-ended", call, owner, ok, tool };
    if (name === ASYNC_QUESTION) return [ended];
    return [activity, ended, ...closed(view, ({ key }) => key === request || key === call)];
  }
}

const idOf = ({ tool_use_id: id = "call" }: ToolCall): string => id;

/** Its hook runs before Codex decides whether a person is asked, so a dialog is tentative. */
function dialog(key: string, description: Description, payload: Payload, isInDaemon: boolean): AgentEvent {
  const announcesEnd = description.kind === "question" || showsApproval(toolOf(payload));
  const traits = { tentative: true, announcesEnd, mayApproveItself: !isInDaemon };
  if (payload.agent_id) return opened(key, description, { ...traits, outlivesTurn: true, cannotAnswer: FROM_SUBAGENT });
  if (!isInDaemon) return opened(key, description, { ...traits, cannotAnswer: NO_DAEMON });
  const { tool_name: name = "" } = payload;
  const offered =
    (ANSWERABLE.includes(name) || name.startsWith(MCP_PREFIX)) && offerFor(description, payload.tool_input);
  return opened(key, description, { ...traits, ...offered });
}

import { fieldsOf, parseJson } from "../../../shared/text";
import type { IdleReason, Request } from "../../sessions/evidence";
import type { Claim } from "../legacy";
import type { Session } from "../../sessions/session";
import { closed, opened, toTitle } from "../kit/claims";
import { describePlan, describeQuestions, describeTool, questionsOf, SHELL, type Description } from "../kit/describe";
import type { ToolCall } from "../kit/fields";
import type { ThreadRecord } from "./daemon";
import { MCP_PREFIX } from "./forms";
import type { Event, Payload } from "./payload";
import type { Entry } from "./rollout";
import type { Thread } from "./thread";

const QUESTION = "request_user_input";
export const ASYNC_QUESTION = "request_user_input_async";

export const NO_DAEMON = "That session does not run in Codex's daemon, which is the only way in for Beckon.";
const FROM_SUBAGENT = "A subagent is asking, and its dialog would stay on the screen after an answer from Beckon.";

export function offerFor({ kind }: Description, input: unknown): Pick<Request, "offer" | "wasOffered"> {
  const [decisions, questions] = kind === "question" ? [[], questionsOf(input)] : [["allow", "deny"], []];
  return { offer: { decisions, takesMessage: false, modes: [], questions }, wasOffered: true };
}

/** An async question and the plan dialog stay up when the turn ends, and no witness sees them. */
const LASTING = { outlivesTurn: true, unwitnessed: true };
const closeLasting = (session?: Session) => closed(session, ({ unwitnessed }) => unwitnessed);

export interface Context {
  thread: Thread;
  /** The session before this event. */
  session: Session | undefined;
  at: number;
}

/** What one hook event says about the state of its thread. */
export function interpretHook(event: Event, payload: Payload, context: Context): Claim[] {
  const { thread, session, at } = context;
  const { calls } = thread;
  const { agent_id: owner, turn_id: turn, tool_name: tool, tool_use_id: call = "call" } = payload;
  const close = (...keys: (string | undefined)[]) => closed(session, ({ key }) => keys.includes(key));
  // A subagent has turns of its own.
  const activity: Claim = { type: "activity", turn: owner ? undefined : turn };
  // Each of these hooks runs before Codex decides whether a person is asked.
  function dialog(key: string, description: Description): Claim {
    // Only the daemon takes answers, and only these kinds of dialog are known there by their call.
    const isKnown = [QUESTION, "Bash", "apply_patch"].includes(tool ?? "");
    const cannotAnswer = owner ? FROM_SUBAGENT : thread.status ? undefined : NO_DAEMON;
    const offered = isKnown && !cannotAnswer && offerFor(description, payload.tool_input);
    return opened(key, description, { tentative: true, outlivesTurn: !!owner, cannotAnswer, ...offered });
  }

  if (owner && (event === "SubagentStop" || event === "Interrupt")) return close(...calls.abandon(owner));
  if (owner && !/Tool|Permission/.test(event)) return [];

  // /title can take the spinner away at any time, so a title that is still while the agent works must spin anew.
  if (!owner && /Prompt|PreTool/.test(event) && thread.activity === "none") thread.spins = false;

  switch (event) {
    case "UserPromptSubmit":
      thread.preview ??= toTitle(payload.prompt);
      return startTurn(context, turn, true, payload.prompt);

    case "PreToolUse": {
      calls.began(payload, owner);
      thread.usesMcp ||= tool?.startsWith(MCP_PREFIX);
      const asked = tool === QUESTION ? [dialog(call, describeQuestions(payload.tool_input))] : [];
      return [activity, ...(owner ? [] : passQuestion(payload, context)), ...asked];
    }

    case "PermissionRequest": {
      const isOpen = (key: string) => close(key).length > 0;
      const key = thread.autoReview ? undefined : calls.asked(payload, owner, at, isOpen);
      return key ? [activity, dialog(key, describeCall(payload))] : [activity];
    }

    case "PostToolUse": {
      const key = calls.finished(payload, owner, at);
      return tool === ASYNC_QUESTION ? [] : [activity, ...close(key, tool === QUESTION ? call : undefined)];
    }

    case "Stop":
      return finishTurn(context, turn, payload.last_assistant_message);

    case "Interrupt":
      return cutTurn(context, turn, "interrupted");

    case "PreCompact":
      // Automatic compaction is part of a turn. /compact is a turn of its own, which ends with no alert.
      if (payload.trigger !== "manual") return [];
      thread.compaction = turn;
      return startTurn(context, turn, true);

    case "PostCompact":
      return turn && turn === thread.compaction ? endTurn(thread, { type: "turn-ended", turn, reason: "ready" }) : [];

    default:
      return [];
  }
}

/** What one line of the rollout says. The rollout repeats the hooks, and alone reports errors and plans. */
export function interpretEntry(entry: Entry, context: Context): Claim[] {
  const { thread, session } = context;
  const { turn_id: turn, last_agent_message: reply } = entry;
  const isKnown = !!turn && !!session?.knownTurns.includes(turn);
  const isOver = isKnown && (session?.turn?.id !== turn || session?.turn?.end);

  switch (entry.kind) {
    case "session_meta":
      thread.cwd ??= entry.cwd;
      noteOrigin(thread, { ...entry, threadSource: entry.thread_source, forkedFromId: entry.forked_from_id });
      return [];
    case "turn_context":
      thread.autoReview = /^(auto_review|guardian_subagent)$/.test(entry.approvals_reviewer ?? "");
      return [];
    case "item_completed":
      if (entry.item?.type === "Plan") thread.plan = entry.item.text ?? "";
      return entry.item?.type === "UserMessage" && !thread.hooked ? closeLasting(session) : [];
    case "call": {
      if (thread.hooked) return [];
      const call = { tool_name: entry.name, tool_use_id: entry.call_id, tool_input: parseJson(entry.arguments ?? "") };
      return passQuestion(call, context);
    }
    case "task_started":
      thread.working ||= !isOver;
      return isKnown ? [] : startTurn(context, turn, (entry.turn_attribution?.turn_trigger ?? "user") === "user");
    case "turn_aborted":
      return isOver ? [] : cutTurn(context, turn, "interrupted");
    case "task_complete":
      if (entry.error) return cutTurn(context, turn, "failed", causeOf(entry.error.message));
      if (isOver) return proposePlan(thread, turn);
      if (turn !== thread.compaction && (reply || thread.plan !== undefined)) return finishTurn(context, turn, reply);
      return endTurn(thread, { type: "turn-ended", turn, reason: "ready" });
  }
}

/** The rollout and the daemon describe a thread's origin in the same terms. */
export function noteOrigin(thread: Thread, origin: Partial<ThreadRecord>): void {
  const { source, originator = "codex-tui", threadSource = "user", forkedFromId } = origin;
  if (threadSource === "tui_side_chat") thread.sideOf = forkedFromId;
  else if (threadSource !== "user" || Object.keys(fieldsOf(source)).some((key) => /^subagent$/i.test(key)))
    thread.origin = "helper";
  else if (source === "exec") thread.origin = "exec";
  else if (!/tui|cli/.test(originator)) thread.origin = "app";
}

/** Opens a request if the call is an async question, and closes earlier ones: the agent has moved past them. */
function passQuestion({ tool_name, tool_use_id: call = "call", tool_input }: ToolCall, context: Context): Claim[] {
  const { thread, session, at } = context;
  const passed = closed(session, ({ unwitnessed, key }) => unwitnessed && key !== call);
  if (tool_name !== ASYNC_QUESTION) return passed;
  thread.askedAsyncAt = at;
  return [...passed, opened(call, describeQuestions(tool_input), LASTING)];
}

function startTurn({ thread, session }: Context, turn: string | undefined, byUser: boolean, prompt?: string): Claim[] {
  Object.assign(thread, { prompted: true, working: true, plan: undefined });
  return [...closeLasting(session), { type: "turn-started", turn, byUser, prompt }];
}

export function finishTurn({ thread }: Context, turn?: string, reply?: string): Claim[] {
  const end: Claim = { type: "turn-ended", turn, reason: "finished", reply };
  return [...endTurn(thread, end), ...proposePlan(thread, turn)];
}

/** Ends a turn after Esc or an error. Any async question or plan dialog goes with it. */
export function cutTurn({ thread, session }: Context, turn: string | undefined, reason: IdleReason, cause?: string) {
  thread.plan = undefined;
  const end: Claim = { type: "turn-ended", turn, reason, reply: cause };
  return [...closeLasting(session), ...endTurn(thread, end)];
}

function endTurn(thread: Thread, end: Claim): Claim[] {
  thread.calls.abandon();
  Object.assign(thread, { prompted: true, working: false });
  return [end];
}

/** A turn that proposed a plan ends in "Implement this plan?". */
function proposePlan(thread: Thread, turn?: string): Claim[] {
  const { plan } = thread;
  thread.plan = undefined;
  return plan === undefined ? [] : [opened(`plan:${turn}`, describePlan(plan), LASTING)];
}

/** An error's message. Some errors hold the API's whole JSON response, with the message inside. */
function causeOf(message = ""): string {
  const inner = fieldsOf(fieldsOf(parseJson(message)).error).message;
  return typeof inner === "string" ? inner : message;
}

export function describeCall({ tool_name: tool, tool_input: input }: Payload): Description {
  const { command: patch, ...others } = fieldsOf(input);
  if (tool === "Bash") return describeTool(tool, input, SHELL);
  if (tool !== "apply_patch" || typeof patch !== "string") return describeTool(tool, input);
  const subject = filesIn(patch).join(", ");
  return describeTool(tool, { ...others, diff: patch }, { subject, roles: subject ? { diff: "patch" } : {} });
}

const MAX_FILES = 1000;

/** The files that a patch names. `split` can stop at a limit, and every second piece is a captured name. */
export const filesIn = (patch: string): string[] =>
  patch.split(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)/m, 2 * MAX_FILES).filter((_, i) => i % 2);

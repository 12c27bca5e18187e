// Tells Beckon of tool calls in batches, in place of hooks that would each start a process.
// An organization's policy hides the `classic.*` events from a user's mods, so it uses others. It has no `tool.call` or
// `tool.run` hook for tools in general: one that merely might match a web search keeps it from moving to the background.
import { fieldsOf } from "../../../../shared/text";
import type { ToolCall } from "../../kit/fields";
import type { Event } from "../payload";
import type { AgentResult, Host, On, ToolCheck } from "./host";
import { post } from "./socket";

const HOOKS_PLUGIN = "beckon";
const REPLACED = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"];
/** The guard must know of a write at once, and a message sets a teammate to work. */
const URGENT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit", "SendMessage"];
const QUEUE_MS = 1000;
/** Claude Code refuses to post a body above 4 MB, so of a larger input than this only the file is sent. */
const MAX_INPUT_LENGTH = 100_000;
/** A call that a script or a plugin makes has no result in the conversation, and so is never seen to end. */
const KEPT_CALLS = 256;

type Payload = ToolCall & { file_path?: unknown; agent_id?: string; tool_response?: AgentResult };
type Variables = Record<string, string | undefined>;

/** The variables that a hook would send. Null where the hooks stay, and undefined until that is known. */
let env: Variables | null | undefined;
/** The events not yet sent, and a promise of the id of their conversation. */
let batch: { events: { event: Event; at: number; payload: Payload }[]; conversation: Promise<string> } | undefined;
/** The calls that have begun, by id. */
const calls = new Map<string, { payload: Payload; isUrgent: boolean }>();

export function carryToolEvents(on: On): void {
  on("plugin.register", async ($, plugin, next) => {
    if (plugin.name !== HOOKS_PLUGIN) return next(plugin);
    env = plugin.provides ? await terminalEnv($) : null;
    if (!env || !plugin.provides) return next(plugin);
    // The guard's hook, which has a matcher, must still run before each write.
    const hooks = plugin.provides.hooks.filter(({ event, matcher }) => matcher || !REPLACED.includes(event));
    return next({ ...plugin, provides: { ...plugin.provides, hooks } });
  });

  // This event has the input that a permission request will have.
  on("tool.check", async ($, event, next) => {
    const verdict = await next(event);
    // An upgrade of Beckon reloads this file alone, in a session whose hooks were removed long before.
    if (env === undefined) env = await terminalEnv($).catch(() => null);
    if (env) begin($, event, verdict.decision === "ask");
    return verdict;
  });

  on("session.append", { door: "tool-result" }, ($, event, next) => {
    for (const { tool_use_id: id, is_error } of event.message.content) {
      if (id) finish($, id, is_error ? "PostToolUseFailure" : "PostToolUse");
    }
    return next(event);
  });

  // Only the tool's own result tells of a new teammate.
  on("tool.call", { tool: "Agent" }, async ($, event, next) => {
    const outcome = await next(event);
    const { status, name, tmux_pane_id } = outcome?.result ?? {};
    if (status === "teammate_spawned") finish($, event.tool_use_id, "PostToolUse", { status, name, tmux_pane_id });
    return outcome;
  });
}

/** Null unless a person is at a terminal. A request to a hung companion would keep `claude -p` from exiting. */
async function terminalEnv($: Host): Promise<Variables | null> {
  const entrypoint = await $.env.get("CLAUDE_CODE_ENTRYPOINT");
  if (entrypoint !== "cli") return null;
  const { CLAUDE_PID, CLAUDE_CODE_SESSION_ATTENDED } = await $.process.hookEnv();
  if (CLAUDE_CODE_SESSION_ATTENDED !== "1") return null;
  return { CLAUDE_PID, CLAUDE_CODE_SESSION_ATTENDED, CLAUDE_CODE_ENTRYPOINT: entrypoint };
}

function begin($: Host, { tool, input, tool_use_id: id, agentId }: ToolCheck, mayAsk: boolean) {
  if (!id) return;
  const isLarge = JSON.stringify(input ?? null).length > MAX_INPUT_LENGTH;
  const payload: Payload = { tool_name: tool, tool_use_id: id, agent_id: agentId };
  if (isLarge) payload.file_path = fieldsOf(input).file_path ?? fieldsOf(input).notebook_path;
  else payload.tool_input = input;
  calls.set(id, { payload, isUrgent: mayAsk || URGENT_TOOLS.includes(tool) });
  const [oldest = id] = calls.keys();
  if (calls.size > KEPT_CALLS) calls.delete(oldest);
  enqueue($, "PreToolUse", payload, mayAsk);
}

/** A refusal ends a call too, as a failure. */
function finish($: Host, id: string, event: Event, teammate?: AgentResult) {
  const call = calls.get(id);
  if (!call) return;
  calls.delete(id);
  // Beckon takes a call that it knows of for failed, if the turn's end arrives before the call's.
  const isKnown = !batch?.events.some(({ payload }) => payload === call.payload);
  enqueue($, event, { ...call.payload, tool_response: teammate }, call.isUrgent || isKnown || !!teammate);
}

/** An urgent event, such as one that may open or end a wait, has the whole queue sent at once. */
function enqueue($: Host, event: Event, payload: Payload, isUrgent: boolean) {
  if (!batch && !isUrgent) $.clock.after(QUEUE_MS, () => sendToolEvents($));
  batch ??= { events: [], conversation: $.session.id() };
  batch.events.push({ event, at: Date.now(), payload });
  if (isUrgent) void sendToolEvents($);
}

export async function sendToolEvents($: Host): Promise<void> {
  if (!batch) return;
  const { events, conversation } = batch;
  batch = undefined;
  try {
    const session_id = await conversation;
    const hooks = events.map((each) => ({ ...each, payload: { session_id, ...each.payload } }));
    await post($, "hooks/claude", { env, hooks });
  } catch {
    // Beckon is not running, which is no concern of this session's.
  }
}

import { resolve } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { Evidence } from "../../sessions/evidence";
import type { Hold, Hook, ObserverContext } from "../agent";
import { about } from "../kit/claims";
import { parsePayload } from "../kit/fields";
import { payload as payloadSchema, WRITE_TOOLS, type Payload } from "./payload";
import { drawStatus, limitsOf, statusInput } from "./status-line";

/** The row of the conversation that sent a hook, if it is listed. */
type RowOf = (sessionId: string, env: Hook["env"]) => string | undefined;

export type HoldFor = (session: string, key: string, payload: Payload) => Hold | undefined;

/** What Beckon does with a hook besides tracking state: hold it, check for a file conflict, or note usage. */
export async function respond(
  hook: Hook,
  evidence: Evidence[],
  { rowOf, holdFor }: { rowOf: RowOf; holdFor: HoldFor },
  context: ObserverContext,
) {
  const { event, env, at } = hook;
  if (event === "StatusLine" || event === "StatusText") return noteStatus(hook, rowOf, context);
  const isGuarded = (event === "PostToolUse" || event === "Guard") && context.guard.isOn();
  if (event !== "PermissionRequest" && !isGuarded) return undefined;
  const payload = payloadSchema.safeParse(hook.payload).data;
  const session = payload && rowOf(payload.session_id, env);
  if (!payload || !session) return undefined;
  // Only an attended terminal shows its dialog while the hook is held. Elsewhere a hold would block the agent.
  const isAttended = env.CLAUDE_CODE_ENTRYPOINT === "cli" && env.CLAUDE_CODE_SESSION_ATTENDED !== "0";

  if (event === "PostToolUse") return void (await context.guard.wrote(session, filesOf(payload), at));
  if (event === "Guard") {
    const isHeadless = env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk-");
    const reason = isHeadless ? undefined : await context.guard.check(session, filesOf(payload), at);
    const asking = { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: reason };
    return reason ? { print: JSON.stringify({ hookSpecificOutput: asking }) } : undefined;
  }
  const [key] = evidence.flatMap((claim) => (claim.type === "request-opened" ? [claim.request.key] : []));
  if (!key || !isAttended || payload.agent_id) return undefined;
  const hold = holdFor(session, key, payload);
  return hold && { hold };
}

function filesOf({ tool_name: tool = "", tool_input: input, cwd = "/" }: Payload): string[] {
  const { file_path: file, notebook_path: notebook } = fieldsOf(input);
  const path = file ?? notebook;
  return WRITE_TOOLS.includes(tool) && typeof path === "string" ? [resolve(cwd, path)] : [];
}

function noteStatus({ event, payload, env, at }: Hook, rowOf: RowOf, { usage, report }: ObserverContext) {
  const input = parsePayload(statusInput, payload);
  usage.note(input.session_id, { agent: "claude", account: env.CLAUDE_CONFIG_DIR }, limitsOf(input));
  const [session, percent] = [rowOf(input.session_id, env), input.context_window?.used_percentage];
  if (session && percent !== undefined) report(about(session, [{ type: "context", percent }], "status line", at));
  return event === "StatusText" ? { print: drawStatus(input, at) } : undefined;
}

import QuickLRU from "quick-lru";
import { fieldsOf } from "../../../shared/text";
import { callerOf } from "../kit/caller";
import type { Hook, Host } from "../observer";
import { pidOf } from "./payload";

const KEPT_SESSIONS = 500;
const TURN_ENDS = /^(Stop|StopFailure|Interrupt|SessionEnd)$/;
const PASSED_ON = /^(PreToolUse|PostToolUse|PostToolUseFailure|PostToolBatch|Guard|HandOver|SubagentStop)$/;

/**
 * A teammate in a pane is a Claude Code process of its own, which only its arguments tie to its lead.
 * The returned function words its hooks as those of the lead's subagent, and gives any other hook back as it is.
 */
export function createTeammateRouter(host: Host<unknown>) {
  /** By session id. Undefined for a session that is no teammate. */
  const known = new QuickLRU<unknown, { name: string; leadPid?: number } | undefined>({ maxSize: KEPT_SESSIONS });

  async function identify(pid: number | undefined) {
    const args = (await callerOf(pid, host.processes))?.args ?? [];
    const valueOf = (option: string) => (args.includes(option) ? args[args.indexOf(option) + 1] : undefined);
    const name = valueOf("--agent-name");
    const leadId = valueOf("--parent-session-id");
    if (!name || !leadId) return undefined;
    // The lead is kept by its pid, since /clear gives it another id.
    return { name, leadPid: host.tracks(leadId)[0]?.pid };
  }

  return async (hook: Hook): Promise<Hook | undefined> => {
    const { event, env } = hook;
    const payload = fieldsOf(hook.payload);
    const mayBeOne = env.CLAUDE_CODE_SESSION_ATTENDED === "0" && env.CLAUDE_CODE_ENTRYPOINT === "cli";
    if (mayBeOne && !known.has(payload.session_id)) known.set(payload.session_id, await identify(pidOf(env)));
    const teammate = known.get(payload.session_id);
    if (!teammate) return hook;

    const { name, leadPid } = teammate;
    const lead = leadPid && host.tracks().find(({ pid }) => pid === leadPid);
    const asSubagent = TURN_ENDS.test(event) ? "SubagentStop" : event;
    if (!lead || !PASSED_ON.test(asSubagent)) return undefined;
    const identity = payload.agent_id ? {} : { agent_id: name, teammate_name: name, ended_by: event };
    return {
      ...hook,
      event: asSubagent,
      payload: { ...payload, ...identity, session_id: lead.conversation },
      env: { CLAUDE_PID: `${leadPid}`, CLAUDE_CODE_SESSION_ATTENDED: "0" },
    };
  };
}

// Lets you answer a subagent's request from Beckon while its dialog is up, which a held hook would hide.
// An answer ends the call, and so closes the dialog. rerun.ts makes an allowed call again, through every hook and rule.
// It is a mod of its own, since a Claude Code that has no `tool.run` refuses it whole.
import type { DialogEnd, SubagentAnswer } from "../subagent-dialogs";
import type { Host, On, ToolCheck } from "./host";
import { post } from "./socket";
import { RUN_AGAIN, TOOLS } from "./subagent-tools";

const RETRY_MS = 1000;
/** The longest that Claude Code lets a request last. */
const HOLD_MS = 600_000;
/** The hook script's protocol: see assets/hook.sh. */
const TICKET = /^hold (.+)/;

interface Call {
  /** Ends the call with this as its error. */
  end(reason: string): void;
  /** What the user is asked about. */
  check?: ToolCheck;
  hasDialog?: boolean;
}

/** The calls that have neither begun to run nor been answered, by id. */
const undecided = new Map<string, Call>();
/** The calls that were answered from Beckon. `input` is what was allowed, until the call has ended. */
const answered = new Map<string, { input?: string; isRerun?: boolean }>();

export function register(on: On): void {
  on("tool.call", { tool: TOOLS, agentId: /./ }, async ($, event, next) => {
    const id = event.tool_use_id;
    const answer = answered.get(id);
    if (answer) {
      answer.isRerun = true;
      return next(event).finally(() => answered.set(id, {}));
    }
    const ending = new Promise<{ deny: string }>((resolve) => undecided.set(id, { end: (deny) => resolve({ deny }) }));
    return Promise.race([next(event), ending]).finally(() => closeDialog($, id, "answered"));
  });

  on("tool.check", { tool: TOOLS, agentId: /./ }, async ($, event, next) => {
    const verdict = await next(event);
    const id = event.tool_use_id ?? "";
    if (verdict.decision !== "ask") return verdict;
    // A hook may rewrite the input each time. Claude Code then asks again.
    if (answered.get(id)?.input === JSON.stringify(event.input)) return { decision: "allow" } as const;
    const call = undecided.get(id);
    if (call) call.check = event;
    return verdict;
  });

  // A verdict of "ask" is not enough: the mode, or a hook of the user's, may yet refuse the call.
  on("ui.render", { component: "Ask" }, ($, event, next) => {
    const id = event.props.tool_use_id;
    const call = undecided.get(id);
    if (call?.check && !call.hasDialog) {
      call.hasDialog = true;
      $.clock.after(0, () => offerDialog($, id));
    }
    return next(event);
  });

  on("tool.run", { tool: TOOLS, agentId: /./ }, async ($, event, next) => {
    const id = event.tool_use_id;
    const answer = answered.get(id);
    // A Yes in the terminal may be on its way as Beckon's answer ends the call.
    if (answer && (!answer.isRerun || next.signal.aborted)) return { deny: "The user answered this from Beckon." };
    if (answer) void tellEnd($, id, "taken");
    closeDialog($, id, "approved");
    return next(event);
  });
}

/** Offers the dialog for as long as it is up, also to a companion that starts meanwhile. */
async function offerDialog($: Host, id: string): Promise<void> {
  const check = undecided.get(id)?.check;
  if (!check) return;
  const answer = await fetchAnswer($, check).catch(() => undefined);
  const call = undecided.get(id);
  if (!call) return;
  if (!answer) {
    $.clock.after(RETRY_MS, () => offerDialog($, id));
    return;
  }

  undecided.delete(id);
  const isAllowed = answer.decision === "allow";
  answered.set(id, { input: isAllowed ? JSON.stringify(check.input) : undefined });
  call.end(isAllowed ? RUN_AGAIN : answer.message);
  if (!isAllowed) await tellEnd($, id, "taken");
}

async function fetchAnswer($: Host, { tool, input, tool_use_id }: ToolCheck): Promise<SubagentAnswer | undefined> {
  const dialog = { session_id: await $.session.id(), tool_use_id, tool_name: tool, tool_input: input };
  const [, ticket] = TICKET.exec(await post($, "hook/claude/SubagentDialog", dialog)) ?? [];
  return ticket ? (JSON.parse(await post($, `hold/${ticket}`, {}, HOLD_MS)) as SubagentAnswer) : undefined;
}

/** The terminal has decided, if the call was still undecided. */
function closeDialog($: Host, id: string, how: DialogEnd) {
  if (undecided.get(id)?.hasDialog) void tellEnd($, id, how);
  undecided.delete(id);
}

async function tellEnd($: Host, tool_use_id: string, reason: DialogEnd) {
  try {
    await post($, "hook/claude/SubagentDialogEnd", { session_id: await $.session.id(), tool_use_id, reason });
  } catch {
    // Beckon is not running, which is no concern of this session's.
  }
}

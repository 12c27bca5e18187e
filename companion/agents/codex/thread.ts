import { fieldsOf, shellCommand } from "../../../shared/text";
import type { Facts, ProcessId, Terminal, Testimony } from "../../sessions/evidence";
import { trackCalls, type Calls } from "../kit/calls";
import { rowId, toTitle } from "../kit/claims";
import type { Status } from "./daemon";
import type { ThreadPlacement } from "./pane-matching";
import type { Activity } from "./title";

/** What the adapter remembers of one conversation between events. */
export interface Thread extends ThreadPlacement {
  row: string;
  heardAt: number;
  cwd?: string;
  /** The process that runs the thread: the daemon, a TUI or an app. */
  process?: ProcessId;
  /** Set only where the process that runs the thread also shows it. */
  terminal?: Terminal;
  /** What started the thread, if not a TUI. */
  origin?: "exec" | "app" | "helper";
  /** For a `/side` conversation, the thread whose TUI it borrows. */
  sideOf?: string;

  prompted?: boolean;
  hooked?: boolean;
  /** The hooks or the rollout say that a turn is open. */
  working?: boolean;
  calls: Calls;
  /** An MCP server's tool has been called, so a wait that no hook explains may be that server's form. */
  usesMcp?: boolean;
  autoReview?: boolean;
  /** `compaction` is the id of a `/compact` turn, and `plan` is the plan that the open turn has proposed. */
  compaction?: string;
  plan?: string;

  /** `status` and `subagents` come from the daemon, and `activity` from the TUI's title. */
  status?: Status;
  subagents: Map<string, Status>;
  activity?: Activity;
  /** The thread's daemon, once it stops answering. `isCutOff`: it has exited, and no other has replaced it. */
  lostDaemon?: ProcessId;
  isCutOff?: boolean;
  /** The title has had a spinner, so a title without one means idle. */
  spins?: boolean;
  /** "Action Required" left the title at the last poll. With animations off, that is the only sign of an answer. */
  wasJustAnswered?: boolean;
  /** An async question keeps "Action Required" in the title while the agent works on. */
  askedAsyncAt?: number;

  /** What was last reported to the core, as JSON. Undefined while the thread has no row. */
  reported?: { facts?: string; testimony?: string };
}

export const newThread = (id: string, at: number): Thread => ({
  id,
  row: rowId("codex", id),
  heardAt: at,
  // Match by the command alone: a request's input has a description that its tool call's lacks.
  calls: trackCalls(({ tool_input }) => fieldsOf(tool_input).command ?? tool_input),
  subagents: new Map(),
});

export const isBusy = ({ status, subagents, working }: Thread): boolean =>
  status ? [status, ...subagents.values()].some(({ type }) => type === "active") : !!working;

/** `shownAs` is the thread whose TUI shows this one: itself, unless it is a side conversation. */
export function factsOf(thread: Thread, shownAs: ThreadPlacement, usualHome: string): Facts {
  const { id, name, preview, cwd, home, process, terminal } = thread;
  const codex = home && home !== usualHome ? `CODEX_HOME=${shellCommand(home)} codex` : "codex";
  return {
    agent: "codex",
    agentSessionId: id,
    process,
    terminal: terminal ?? terminalOf(shownAs),
    mayBeCovered: !!shownAs.mayBeCovered,
    title: toTitle(thread.sideOf ? `Side: ${name ?? preview ?? ""}` : (name ?? preview)),
    cwd,
    resumeCommand: `${codex} resume ${shellCommand(id)}`,
    resumeFolder: cwd,
  };
}

/** Undefined until the terminals have been polled. */
function terminalOf({ tui, unsure }: ThreadPlacement): Terminal | undefined {
  if (tui) return { process: tui, env: {} };
  return unsure === undefined ? undefined : { env: {}, missing: unsure ? "unsure" : "none" };
}

/** Testimony from the daemon's status, or else from the terminal's title. Neither shows the plan dialog. */
export function testimonyOf(thread: Thread): Testimony | undefined {
  const { status, subagents, activity, spins, wasJustAnswered, askedAsyncAt } = thread;
  const witness = { undated: true } as const;
  if (status) {
    const flags = [status, ...subagents.values()].flatMap(({ activeFlags }) => activeFlags);
    if (flags.includes("waitingOnApproval")) return { ...witness, state: "waiting", reason: "permission" };
    if (flags.includes("waitingOnUserInput")) return { ...witness, state: "waiting", reason: "question" };
    if (flags.some((flag) => flag.startsWith("waitingOn"))) return { ...witness, state: "waiting", reason: "other" };
    return { ...witness, state: status.type === "active" ? "running" : "idle" };
  }
  // A TUI that loses its daemon in the middle of a turn spins on for as long as it tries to reconnect.
  if (thread.lostDaemon && thread.isCutOff) return { ...witness, state: "idle" };
  if (activity === "waiting") return askedAsyncAt ? undefined : { ...witness, state: "waiting", reason: "other" };
  if (activity === "running") return { ...witness, state: "running" };
  if (activity && spins) return { ...witness, state: "idle" };
  // A title that never spins tells only that the dialog has gone. The hooks tell whether the turn goes on.
  return activity && wasJustAnswered ? { ...witness, state: isBusy(thread) ? "running" : "idle" } : undefined;
}

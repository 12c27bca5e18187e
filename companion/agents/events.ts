import type { Problem, State } from "../../shared/protocol";
import type { Step, Todo } from "../../shared/work";
import type { Claim, Facts, IdleReason, Request, Testimony } from "../sessions/evidence";
import type { AgentsNotes, Notes } from "../sessions/notes";

export interface Tool {
  name: string;
  kind: "execute" | "edit" | "read" | "other";
  /** Such as `Bash: npm test`. */
  summary: string;
  /** The files that it reads or edits. A relative path starts from the session's folder. */
  files: string[];
  /** What a tool of the kind "execute" gives to a shell. */
  command?: string;
  /** The agent's whole todo list, if this call writes it. */
  todos?: Todo[];
}

/**
 * All that an agent can report of a row. The runtime drops facts and statuses that are repeats.
 * A call's `owner` is a subagent's id, or undefined for the main agent.
 */
export type AgentEvent = { at?: number; source?: string } & (
  | Exclude<Claim, { type: "seen" | "replaces" | "ended" }>
  | { type: "seen"; facts: Partial<Facts> }
  | { type: "noted"; notes: AgentsNotes & Pick<Notes, "isViewed" | "reply" | "answers"> }
  /** For an agent whose todo list is not written whole by one call. */
  | { type: "todos"; todos: Todo[] }
  /** The turn has finished, unless a stop hook of the user's sends the agent back. It needs `reportsStopping`. */
  | { type: "stopping"; reply?: string }
  | { type: "tool-started"; call: string; owner?: string; tool: Tool }
  /** With no `call`, all of the owner's calls have ended. `tool` is for a call whose start may come later or never. */
  | { type: "tool-ended"; call?: string; owner?: string; ok: boolean; tool?: Tool }
);

/** All that an agent sees of the core. It is empty while the conversation has no row. */
export interface View {
  isListed: boolean;
  facts: Partial<Facts>;
  /** What the row shows, which can be a moment behind the events. */
  shown?: { state: State; since: number; isSuspended: boolean };
  turn?: { id?: string; startedAt: number; end?: { at: number; reason: IdleReason; viewed?: boolean } };
  isInTurn: boolean;
  /** The ids of the latest turns. */
  knownTurns: string[];
  requests: (Request & { at: number })[];
  /** The agent's last status, while that holds. */
  status?: Testimony & { at: number };
}

/** A row that an earlier companion saved. Its requests have no text, and what happened since `savedAt` was missed. */
export type Restored = View & { savedAt: number; heardAt: number };

/** One conversation in one process. A conversation that is open in two terminals can wait in either, so it has two. */
export interface Track<F = unknown> {
  readonly conversation: string;
  readonly pid: number | undefined;
  readonly follower: F;
  view(): View;
  /** `source` and `at` are for the events that have none. Returns the reason if there was no room for some of them. */
  report(events: AgentEvent[], source: string, at?: number): Problem | undefined;
  /** Removes the row, and stops following. */
  end(source: string): void;
  /** The tool at work. */
  activity(): string | undefined;
  /** This task's last tool calls, oldest first. */
  steps(): Step[];
  todos(): Todo[];
  /** The shell command of each call that has not ended, including any that awaits its permission. */
  commands(): string[];
}

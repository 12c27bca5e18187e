import type { Limit } from "../../shared/protocol";
import type { Facts, ProcessId, Terminal, Testimony } from "../sessions/evidence";
import type { adaptivePoll } from "../system/adaptive-poll";
import type { Clock } from "../system/clock";
import type { ProcessTable } from "../system/processes";
import type { Screen } from "../terminals/screens";
import type { Commands } from "./commands";
import type { AgentEvent, Restored, Track, View } from "./events";
import type { Caller } from "./kit/caller";
import type { ScreenDialog } from "./kit/screen-dialogs";
import type { ShellRule } from "./kit/shell";
import type { Orders } from "./runtime/orders";
import type { Supervise } from "./runtime/supervisor";
import type { World } from "./world";

/** How one agent's sessions are followed. The agent describes, and `runtime/` does the work. */
export interface Observer<Signal, F extends Follower<Signal>> {
  /** Parses a hook, and says whose it is. Undefined to ignore it. Throws a BeckonError to refuse the payload. */
  locate(hook: Hook): Awaitable<Located<Signal>>;
  /** What a process that ran a hook is. An agent without this names the process in each sighting. */
  roleOf?(caller: Caller): Awaitable<Role>;
  /** A process can have several conversations at once, so a new one does not take the place of its last. */
  holdsMany?: boolean;
  /** Called once for each conversation in each process. */
  follow(origin: Origin<F>): F;
  /** Called before a hook is heard, to report what the agent's own record has from before that hook. */
  catchUp?(signal: Signal, track: Track<F>): void;
  /** For an agent that does not announce it: the conversation that a process has gone to from one that has closed. */
  heirOf?(track: Track<F>): { conversation: string; facts: Partial<Facts> } | undefined;
  pane?: PaneSigns<F>;
  /** For an agent that may not tell of a Yes to a command. The runtime then looks for that command's process. */
  shell?: ShellRule;
  /** The agent reports `stopping`. The runtime then looks for its stop hooks' processes. */
  reportsStopping?: true;
  /** Starts following the agent's files or its server. Resolves once sessions that are running have been reported. */
  watch?(): Promise<unknown>;
  /** Called once a hook's events have been reported. `track` is undefined if the hook's conversation has no row. */
  respond?(signal: Signal, track: Track<F> | undefined): Awaitable<Response | void>;
  /** `respond` can have the agent ask before it writes a file, so a conflict needs no alert. */
  asksBeforeWriting?: boolean;
  commands: Commands<Signal, F>;
}

type Awaitable<T> = T | Promise<T>;

export interface Hook {
  event: string;
  payload: unknown;
  /** The variables that the agents and the terminal drivers have asked the hook script for. */
  env: Record<string, string>;
  /** The pid of whatever ran the script. */
  parent?: number;
  at: number;
  /** The hook script had timed out before its request was read, so the event happened some time before `at`. */
  late?: boolean;
  /** The hook was cut short or too large, so its payload has only the first of its top-level fields, each whole. */
  partial?: boolean;
}

/** Has a hook print the guard's warning, if another session has just written one of these files. */
export interface Response {
  willWrite: string[];
  warn(reason: string): string;
}

/** A server runs conversations that other processes show, and a new server takes over the rows of the last. */
export type Role = "terminal" | "headless" | "server";

/**
 * "opened": the process has just started the conversation or been prompted in it, so this is no late sign.
 * "cleared": the process is going on to another conversation, which will take over the row.
 */
export type Phase = "opened" | "cleared" | "closed" | undefined;

export type Located<Signal> = (Sighting & { signal: Signal }) | undefined;

/** A sign of one conversation in one process. */
export interface Sighting {
  /** The agent's own id for the conversation. */
  conversation: string;
  phase?: Phase;
  process?: ProcessId;
  /** Its process was looked for and not found, so it is not taken for one that is known. */
  isUntraced?: boolean;
  /** Set where the sign itself shows the role. A headless run that turns out to be a terminal's gets its row. */
  role?: Role;
  /** The sign counts only for a conversation that is being followed already. */
  isAside?: boolean;
  /** The rows whose place this one takes, besides the last of its own process. */
  replaces?: Track[];
}

export interface Origin<F> {
  conversation: string;
  restored?: Restored;
  /** The follower of the conversation that this process had before. */
  previous?: F;
  /** The process that runs the conversation, as far as that is known by now. It cannot be asked during `follow`. */
  runner(): { process?: ProcessId; role?: Role };
}

/** Turns the signals of one conversation in one process into events. */
export interface Follower<Signal = unknown> {
  /** `view` is as it was before this signal, and `at` is when the hook was heard. */
  hear(signal: Signal, view: View, at: number): AgentEvent[];
  /** If this is given, the runtime follows the row's `transcript`. The first lines may be from before this turn. */
  hearTranscript?(lines: string[], view: View): AgentEvent[];
  /** Asked before each report, by an agent that keeps some conversations out of the list. */
  wantsRow?(view: View, events: AgentEvent[]): boolean;
  /** The conversation is over, or its process has gone. */
  stop?(): void;
}

/** What a session's tmux pane can tell. */
export interface PaneSigns<F> {
  /** The state that a title shows, if any. */
  title?(text: string, follower: F): Testimony | undefined;
  /** Hooks tell every change sooner than the title, which is therefore read only once they have fallen quiet. */
  trailsHooks?: boolean;
  /** Finds a dialog that fires no hook. The text is read only if it has the `cue`: see `createScreenReader`. */
  dialog?: { cue: string; find(text: string): ScreenDialog | undefined; mayShow?(follower: F): boolean };
}

/** A reader of panes, for an agent whose `PaneSigns` cannot say which pane is whose. */
export interface PaneWatcher {
  cue?: string;
  /** The terminals to read in this poll. */
  terminals(table: ProcessTable): Awaitable<Terminal[]>;
  /** Given the panes by pid. Events should be dated `changedAfter`, so that none overrules a hook that came meanwhile. */
  hear(screens: Map<number, Screen>, changedAfter: number): Awaitable<void>;
  /** The panes could not be read. */
  lose(changedAfter: number): void;
  /** How soon the next poll is needed, or Infinity. */
  pace(): number;
}

/** What the runtime lends to an agent. */
export interface Host<F> extends World {
  clock: Clock;
  signal: AbortSignal;
  /** When the last companion last saved its sessions. It knew of all that happened before. */
  watchedUntil: number;
  /** The config folders that setup connected. */
  folders: string[];
  /** Whether the user has disconnected a config folder. Files in such a folder must be ignored. */
  isDisconnected(folder: string): boolean;
  /** The tracks of one conversation, or of all. */
  tracks(conversation?: string): Track<F>[];
  /** For a sign that is no hook. Undefined if it is late or aside. A new track gets its row with its first report. */
  enter(sighting: Sighting): Track<F> | undefined;
  supervise: Supervise;
  watchPanes(watcher: PaneWatcher): ReturnType<typeof adaptivePoll>;
  orders: Orders;
  /** `account` is the agent's config folder, unless that is the default. */
  noteLimits(conversation: string, account: string | undefined, limits: Omit<Limit, "agent">[]): void;
}

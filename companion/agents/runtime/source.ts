import type { Problem } from "../../../shared/protocol";
import type { Guard } from "../../conflicts/guard";
import type { Evidence } from "../../sessions/evidence";
import type { Sessions } from "../../sessions/ledger";
import type { Notes } from "../../sessions/notes";
import type { Session } from "../../sessions/session";
import type { Clock } from "../../system/clock";
import type { Usage } from "../../usage/usage";
import type { Commands, Hold } from "../commands";
import type { Tool, Track } from "../events";
import type { Hook } from "../observer";
import type { World } from "../world";
import type { Orders } from "./orders";
import type { PanePoll } from "./pane-poll";
import type { Supervise } from "./supervisor";

/** `ok` is given once the call has ended. */
export type ToolNews = { session: string; tool: Tool; ok?: boolean };

/** The rest of the companion, as the runtime uses it. */
export interface Surroundings {
  world: World;
  clock: Clock;
  signal: AbortSignal;
  sessions: Sessions;
  watchedUntil: number;
  /** Returns the reason if there was no room for some of the evidence. */
  report(evidence: Evidence[]): Problem | undefined;
  annotate(session: string, notes: Notes, source?: string): void;
  /** Whether the user wants rows for runs that have no terminal. */
  listHeadless(): boolean;
  /** The config folders that setup connected, and whether the user has disconnected one. */
  foldersOf(agent: string): string[];
  isDisconnected(agent: string, folder: string): boolean;
  guard: Pick<Guard, "wrote" | "check">;
  noteTool(news: ToolNews): void;
  usage: Pick<Usage, "note">;
  /** Raises a one-off alert about a session. */
  warn(session: string, title: string, message: string): void;
}

export type SourceContext = Surroundings & { supervise: Supervise; orders: Orders; panes: PanePoll };

/** Anything that sends hooks: an agent, or a script that runs `beckon report`. */
export interface Source {
  name: string;
  /** Resolves once sessions that are already running have been reported. */
  start(context: SourceContext): Promise<Listener>;
}

export interface Listener {
  /** Called for one hook at a time, while its script waits. Throws a BeckonError to refuse it. */
  hear(hook: Hook): Promise<HookOutput | undefined>;
  controlsOf?(session: Session): Controls | undefined;
  /** The session has left the list. */
  forget?(session: Session): void;
}

/** An agent's commands, with the track to give them. */
export interface Controls {
  track: Track;
  commands: Commands;
}

export type SessionHold = Hold & { session: string };

/** What the hook script is to print, or that it is to wait for an answer. */
export type HookOutput = { print: string } | { hold: SessionHold };

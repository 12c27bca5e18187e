import type QuickLRU from "quick-lru";
import type { AgentEvent, View } from "../events";
import type { Calls } from "../kit/calls";
import type { PidFile } from "./pid-file";
import type { Team } from "./team";

/** What is remembered of one conversation between events. */
export interface Memory {
  calls: Calls;
  team: Team;
  /** How the latest dialogs of subagents ended, by the id of the call. */
  dialogEnds: QuickLRU<string | undefined, string | undefined>;
  /** Its process's pid file, as last heard. */
  file?: PidFile;
  subagentsAtWork?: boolean;
  /** The end of a turn that a stop hook may yet overrule. */
  unsettledEnd?: AgentEvent[];
  /** More than one request was open when the last companion stopped. */
  hadSeveralDialogs: boolean;
  /** When the pid file last ended a wait for which no request had come. */
  bareWaitEndedAt?: number;
}

/** What is known as a hook event arrives. */
export interface EventContext {
  memory: Memory;
  view: View;
  at: number;
  late?: boolean;
  hasMod: boolean;
  /** The user has a hook of their own for permission requests, which may allow one at once. */
  hasApprover(): boolean;
}

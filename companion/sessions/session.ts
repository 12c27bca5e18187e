import type { Row } from "../../shared/protocol";
import type { Facts, IdleReason, Request, Testimony, WaitReason } from "./evidence";

const KEPT_TRAIL = 20;

/** What an agent takes from Beckon: an open route takes replies too. */
export type Route = "open" | "interrupts-only" | "closed";

export interface TurnEnd {
  at: number;
  reason: IdleReason;
  /** The whole reply, if there was room for it. `preview` and `question` are what the row shows of it. */
  reply?: string;
  preview?: string;
  question?: string;
  note?: string;
  /** What will start the next turn, if not the user. */
  scheduledWork?: string;
  pauseMs?: number;
  /** This is the end of an unattended turn, and more will follow, so it raises no alert. */
  isQuiet?: boolean;
  viewed?: boolean;
}

export interface Turn {
  id?: string;
  startedAt: number;
  /** The turn's start was reported, so `startedAt` is not merely when the turn was first noticed. */
  isTimed?: boolean;
  /** When its task began, if the agent came to this turn from another with no rest. */
  taskStartedAt?: number;
  prompt?: string;
  /** How the reply of the turn before began. */
  previousReply?: string;
  /** Set on an unattended turn: one that the agent began by itself after a rest. `unseen` is carried from the turn before. */
  tick?: { unseen: boolean };
  end?: TurnEnd;
}

/** An exchange that the user had not seen when the next turn began. */
export interface Unread extends Pick<TurnEnd, "reply" | "question"> {
  prompt?: string;
}

export type Standing = { since: number } & (
  | { state: "waiting"; reason: WaitReason }
  | { state: "idle"; reason: IdleReason | "suspended" }
  | { state: "running"; reason: "working" | "retrying" }
);

/** The evidence about one conversation, reduced to what still matters. */
export interface Session {
  id: string;
  facts: Facts;
  turn?: Turn;
  /** Oldest first. */
  earlier?: Unread[];
  /** The next prompt is one that the user queued beforehand, so it does not show that they have seen the last reply. */
  hasQueuedPrompt?: boolean;
  /** Ids of the latest turns, by which late evidence is recognised. */
  knownTurns: string[];
  choreSince?: number;
  requests: (Request & { at: number })[];
  witness?: Testimony & { at: number };
  /** When the agent last did anything. */
  heardAt: number;
  /** A wait has lost its witness or was dismissed, and nothing tells what followed. It is stale until evidence comes. */
  isInDoubt?: boolean;
  /** Nothing has told what the session is doing. It is stale from this time on, until evidence comes. */
  unknownFrom?: number;
  /** The agent is where a dialog may open unannounced. If no evidence comes by `from`, it is stale, with this note. */
  blindSpot?: { from: number; note: string };
  /** The model's requests have been failing from `since` to `lastAt`. */
  retry?: { since: number; lastAt: number; nextAt?: number; reason?: string };
  /** A permission has been settled faster than any person could, as by a hook of the user's. */
  approvesItself?: boolean;
  /** Subagents work on while the main agent takes prompts, so the end of its turn is not yet the end of the task. */
  subagentsAtWork?: boolean;
  /** Its terminal has lost the focus, and the agent will tell when that comes back. */
  isBlurred?: boolean;
  suspendedAt?: number;
  /** When the agent's next scheduled prompt is due. */
  scheduledAt?: number;
  /** When the last open request closed. A request that opens from then on is a new wait. */
  clearedAt?: number;
  mutedAt?: number;
  /** The wait that is snoozed: when it began, and the ids of the requests that it had. */
  snooze?: { until: number; since: number; requests: string[] };
  route?: Route;
  /** When a request was last answered through Beckon. */
  answeredAt?: number;
  contextPercent?: number;
  model?: string;
  /** The agent's own name for its permission mode. */
  mode?: string;
  costUsd?: number;
  changes?: Row["changes"];
  progress?: Row["progress"];
  /** How many of the user's messages wait in its outbox, how many of those Beckon holds, and how many were dropped. */
  outbox?: { pending: number; held: number; dropped: number };
  conflict?: Row["conflict"];
  /** The state in the row. It lags behind the evidence only to hide a moment of idleness between two turns. */
  shown?: Standing & { stale: boolean };
  /** When the session's latest spell of idleness began. */
  idleSince?: number;
  /** When the last companion saved this session. Events since then were missed. The next testimony clears it. */
  unwatchedSince?: number;
  trail: { at: number; source: string; said: string }[];
}

export const withTrail = (session: Session, step: Session["trail"][number]): Session => ({
  ...session,
  trail: [...session.trail, step].slice(-KEPT_TRAIL),
});

export const isInTurn = (session?: Pick<Session, "turn">): boolean => !!session?.turn && !session.turn.end;

/** When the session's latest task began, which also tells that task from the others. */
export const taskOf = (session?: Pick<Session, "turn">): number | undefined =>
  session?.turn?.taskStartedAt ?? session?.turn?.startedAt;

/** The requests that a person is being shown. */
export const dialogsOf = ({ requests, witness, suspendedAt }: Session): Session["requests"] =>
  suspendedAt ? [] : requests.filter(({ tentative }) => !tentative || !witness || witness.state === "waiting");

/** The session waits by its hooks alone, and no sign would tell that its dialogs have been answered or dismissed. */
export function isUnconfirmed(session: Session): boolean {
  const dialogs = dialogsOf(session);
  const isWatched = ({ announcesEnd, unwitnessed }: Request) => announcesEnd || (session.witness && !unwitnessed);
  return dialogs.length > 0 && !dialogs.some(isWatched) && session.witness?.state !== "waiting";
}

export const isUnseen = (end: TurnEnd | undefined): boolean =>
  !!end && !end.viewed && (end.reason === "finished" || end.reason === "failed");

export const newSession = (id: string, facts: Facts, at: number): Session => ({
  id,
  facts,
  knownTurns: [],
  requests: [],
  heardAt: at,
  trail: [],
});

/** A session as alerts see it, on this machine or on another. */
export interface ListedSession {
  session: Pick<Session, "id" | "turn" | "mutedAt" | "isBlurred">;
  /** Undefined when the session has left the list. */
  row?: Row;
  /** How far the row's times are ahead of the clock of the session's own machine, which dates its turn. */
  clockOffset?: number;
}

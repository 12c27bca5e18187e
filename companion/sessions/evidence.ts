import type { Offer, RequestPart } from "../../shared/methods";
import type { RequestKind } from "../../shared/protocol";

export type WaitReason = RequestKind | "other";
export type IdleReason = "finished" | "failed" | "interrupted" | "ready";

/** A pid may be reused, so the process's start time is kept too, as soon as it is known. */
export interface ProcessId {
  pid: number;
  start?: string;
}

/** Where to look for a session: the process that draws it, and the terminal variables that it inherited. */
export interface Terminal {
  process?: ProcessId;
  env: Record<string, string>;
  /** Why a live session has no terminal: none shows it, or Beckon cannot tell which of several does. */
  missing?: "none" | "unsure";
}

/** The account and the settings that a session was started with. It is saved, so it holds no secret and no prose. */
export interface Launch {
  variables: Record<string, string>;
  /** The words of the options, with a placeholder for each value that is `withheld`. */
  options: string[];
  /** The files and folders that the options name. */
  paths: string[];
  /** For each variable that holds a secret, a digest that is just long enough to tell it from another. */
  digests: Record<string, string>;
  /** The options whose values are not saved. */
  withheld: string[];
}

/** What is known of a session apart from its state. */
export interface Facts {
  agent: string;
  agentSessionId: string;
  agentLabel?: string;
  /** The editor's panel or the app that shows the session, if no terminal does. `id` is the agent's own name for it. */
  surface?: { id: string; label: string };
  /** What Beckon can do with any session of this agent. */
  abilities?: string[];
  process?: ProcessId;
  terminal?: Terminal;
  /** The agent has tabs of its own, and its terminal is showing another one. */
  isInHiddenTab?: boolean;
  /** Its terminal may have gone to another conversation, and the agent does not tell. */
  mayBeCovered?: boolean;
  title?: string;
  cwd?: string;
  checkout?: { repository?: string; worktree?: string; branch?: string };
  /** The agent's own command that resumes the conversation, and the folder in which it finds it. */
  resumeCommand?: string;
  resumeFolder?: string;
  launch?: Launch;
  /** The agent's own record of the conversation, where only a hook tells its name. */
  transcript?: string;
  /** The agent reports its exit even when its terminal is closed, so an exit with no report is a death. */
  announcesExit?: boolean;
  /** The conversation was seen to begin, so it is empty until its first turn. */
  startedEmpty?: boolean;
  /** The agent has begun an orderly exit. Any later work shows that it has not. */
  isLeaving?: boolean;
  /** When the user last typed a prompt, from a source that cannot tell which turn the prompt started. */
  promptedAt?: number;
  /** The last interrupt was the user's own, in the middle of a turn, and not a refusal at a dialog. */
  wasStopped?: boolean;
  /** The row only stands in for an agent that Beckon started, and that has yet to report. */
  awaited?: { agent: string; hasPrompt: boolean };
}

export interface Request {
  /** Random, and public. */
  id: string;
  /** The agent's own id for the request, by which it is closed. */
  key: string;
  kind: RequestKind;
  /** A background subagent's dialog, say, stays up when the main turn ends. */
  outlivesTurn: boolean;
  /** The request may be settled with no dialog, as by another hook. It counts only once the witness, if any, agrees. */
  tentative?: boolean;
  /** The agent may approve the request by itself, and gives no sign of that beforehand. */
  mayApproveItself?: boolean;
  /** The agent's status does not cover the request, so it never goes stale, and no status closes it. */
  unwitnessed?: boolean;
  /** Beckon will hear of the request's end, whichever way it ends. So the wait is confirmed even with no status. */
  announcesEnd?: boolean;
  summary?: string;
  tool?: string;
  parts?: RequestPart[];
  /** The parts hold only some of what is asked, so the request is never offered an answer. */
  isPartial?: boolean;
  writes?: FileChange;
  /** The answers that Beckon can send, for as long as it can send one. `wasOffered` stays set afterwards. */
  offer?: Offer;
  wasOffered?: boolean;
  /** Why there will be no offer, where that is known. */
  cannotAnswer?: string;
}

/** What a tool would do to a file: overwrite it with `content`, or put `content` in place of a passage. */
export interface FileChange {
  file: string;
  content: string;
  replaces?: { passage: string; everywhere: boolean };
}

/** What a source other than the hooks says that the session is doing. */
export type Testimony = {
  /** The witness gives no start time. If its state matches the one saved before a restart, the two count as one. */
  undated?: boolean;
} & (
  | { state: "waiting"; reason: WaitReason }
  /** `cannotVouch`: the agent is at work and has no dialog open, but this source will not tell when that ends. */
  | { state: "running"; cannotVouch?: boolean }
  | { state: "idle"; note?: string }
);

/** What the agent has said will start its next turn with no prompt from the user, such as a monitor or a schedule. */
export interface ScheduledWork {
  note: string;
  /** When a scheduled prompt is due. Such a prompt looks like one that the user typed. */
  dueAt?: number;
}

/** All that the core is told of what a session does. What decides no state is a note: see `notes.ts`. */
export type Claim =
  | { type: "seen"; facts: Facts }
  | { type: "replaces"; previous: string }
  /** `isAbrupt`: the process has gone, and neither the agent nor a closed terminal accounts for that. */
  | { type: "ended"; isAbrupt?: boolean }
  | { type: "turn-started"; turn?: string; byUser: boolean; prompt?: string }
  | { type: "activity"; turn?: string }
  /** `pauseMs`: how long the agent may look idle before it carries the same work on, if longer than a blip. */
  | {
      type: "turn-ended";
      turn?: string;
      reason: IdleReason;
      reply?: string;
      note?: string;
      scheduledWork?: ScheduledWork;
      pauseMs?: number;
    }
  /** A request to the model has failed, and will be tried again. Any later work ends the retry. */
  | { type: "retrying"; reason?: string; nextAt?: number }
  /** Work outside any turn, such as compaction. The session goes back to what it was. */
  | { type: "chore"; active: boolean }
  | { type: "request-opened"; request: Request }
  /** `isAnswered`: Beckon has just sent the answer, which the agent's own status has yet to show. */
  | { type: "request-closed"; key: string; isAnswered?: boolean }
  /** With no testimony, the hooks decide. `overdueFrom`: none has come either, and by this time one should have. */
  | { type: "status"; testimony?: Testimony; overdueFrom?: number };

export type Evidence = Claim & {
  session: string;
  /** When it was observed, which may be well before it arrives. */
  at: number;
  /** The name of the source, such as "Stop hook", for `beckon explain`. Never a user's text. */
  source: string;
};

export type EvidenceOf<Type> = Extract<Evidence, { type: Type }>;

// The messages between the companion and its clients. methods.ts has what a request can ask for.
import * as z from "zod";
import { problem } from "./actions";
import * as work from "./work";

export type { Problem } from "./actions";

export const PROTOCOL_VERSION = 1;

export const STATES = ["waiting", "idle", "running", "stale"] as const;
export type State = (typeof STATES)[number];

export const REQUEST_KINDS = ["permission", "question", "plan"] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

export const sessionId = z.string().regex(/^[A-Za-z0-9._:-]{1,128}$/);

// What the companion sends is read leniently, so that an older client can follow a newer companion.

export const openRequest = z.object({ id: z.string(), kind: z.string(), summary: z.string(), answerable: z.boolean() });

export const row = z.object({
  id: sessionId,
  agent: z.string(),
  /** The agent's name as people write it. A script has none. */
  agentLabel: z.string().optional(),
  agentSessionId: z.string(),
  /** The editor's panel or the app that shows the session, if no terminal does. */
  surface: z.string().optional(),
  /** What its agent lets Beckon do at all: any of "read", "answer", "reply", "steer" and "interrupt". */
  abilities: z.array(z.string()),
  state: z.enum(STATES).catch("stale"),
  reason: z.string(),
  since: z.number(),
  /** Nothing would tell Beckon that this wait's dialog has gone. `dismiss` ends such a wait. */
  unconfirmed: z.boolean().optional(),
  /** Set on a retry that lasts minutes: when its first attempt failed. */
  stuckSince: z.number().optional(),
  unseen: z.boolean(),
  /** The agent began its last turn by itself, and will go on by itself, so that turn's end raises no alert. */
  quiet: z.boolean().optional(),
  muted: z.boolean(),
  title: z.string(),
  /** The session's machine, if that is not this one. The row's paths are then paths on that machine. */
  host: z.string().optional(),
  cwd: z.string().optional(),
  repository: z.string().optional(),
  worktree: z.string().optional(),
  branch: z.string().optional(),
  requests: z.array(openRequest),
  /** How the last reply begins, as plain text. `show` gives it whole. */
  reply: z.string().optional(),
  /** The question with which that reply ends, or an unseen one before it. */
  question: z.string().optional(),
  /** How many unseen exchanges come before the last. */
  earlier: z.number().optional(),
  /** What its latest task has changed, and how far it is through its todo list. */
  changes: work.figures.optional(),
  progress: work.progress.optional(),
  /** How many texts are waiting to be delivered to it, and how many were not. `show` gives them. */
  pending: z.number().optional(),
  dropped: z.number().optional(),
  /** Whether a plain reply would be taken now, and which ways of `reply` would while it works. */
  replyable: z.boolean(),
  deliveries: z.array(z.string()).optional(),
  endable: z.boolean().optional(),
  interruptible: z.boolean(),
  /** The wait is out of the count and the alerts until this time. */
  snoozedUntil: z.number().optional(),
  note: z.string().optional(),
  resumeCommand: z.string().optional(),
  contextPercent: z.number().optional(),
  /** A file that this session and another both write. */
  conflict: z.object({ file: z.string(), session: z.string(), title: z.string(), until: z.number() }).optional(),
});
export type Row = z.infer<typeof row>;

/** A session that has left the list. `how` is "exited", or "died" at work, which is `unseen` at first. */
export const ended = row
  .pick({ id: true, agent: true, agentLabel: true, title: true, host: true, cwd: true, unseen: true })
  .extend(row.pick({ repository: true, worktree: true, branch: true, resumeCommand: true }).shape)
  .extend(row.pick({ changes: true, dropped: true }).shape)
  .extend({ endedAt: z.number(), how: z.string() });
export type Ended = z.infer<typeof ended>;

export const limit = z.object({
  agent: z.string(),
  agentLabel: z.string().optional(),
  /** The agent's config folder, unless that is the default. */
  account: z.string().optional(),
  /** Set on a limit that holds for one model alone. */
  model: z.string().optional(),
  windowMinutes: z.number(),
  usedPercent: z.number(),
  resetsAt: z.number(),
});
export type Limit = z.infer<typeof limit>;

const snapshot = z.object({
  type: z.literal("snapshot"),
  version: z.number(),
  release: z.string(),
  sessions: z.array(row),
  /** Newest first. */
  ended: z.array(ended),
  problems: z.array(problem),
  limits: z.array(limit),
  /** Alerts are paused until this time, if it is still to come. */
  pausedUntil: z.number().optional(),
  /** The projects that raise no alerts, as `describeProject` names them. */
  silenced: z.array(z.string()).optional(),
  /** Added by a relay: the client's port of the relay's SSH connection, as the relay's machine sees it. */
  sshPort: z.number().optional(),
});
export type Snapshot = z.infer<typeof snapshot>;

const requestId = z.union([z.string(), z.number()]);

export const requestMessage = z.object({
  type: z.literal("request"),
  id: requestId,
  method: z.string(),
  params: z.unknown().optional(),
  /** The client will run the AppleScripts that macOS does not let the companion run for this request. */
  runsScripts: z.boolean().optional(),
});

const scriptMessage = z.object({
  type: z.literal("script"),
  id: z.number(),
  script: z.string(),
  args: z.array(z.string()),
});
export type ScriptMessage = z.infer<typeof scriptMessage>;

export const scriptResultMessage = z.object({
  type: z.literal("scriptResult"),
  id: z.number(),
  stdout: z.string().default(""),
  /** What `osascript` printed on standard error, if it failed. */
  error: z.string().optional(),
});
export type ScriptResultMessage = z.infer<typeof scriptResultMessage>;

const reply = z.object({
  type: z.literal("reply"),
  id: requestId.nullable(),
  result: z.unknown().optional(),
  error: problem.optional(),
});
export type ReplyMessage = z.infer<typeof reply>;

export const companionMessage = z.discriminatedUnion("type", [snapshot, reply, scriptMessage]);
export type CompanionMessage = z.infer<typeof companionMessage>;

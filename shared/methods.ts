// What a client can ask of the companion: each method's parameters and its result.
import * as z from "zod";
import { problem } from "./actions";
import { BeckonError } from "./errors";
import { ended, openRequest, row } from "./protocol";
import * as work from "./work";

export const MAX_PAUSE_SECONDS = 7 * 86_400;

const jump = z.object({
  reached: z.enum(["pane", "tab", "window", "app", "none"]).catch("app"),
  confirmed: z.boolean(),
  reason: z.string(),
  /** What kept the jump from getting further. `reason` includes this text. */
  obstacle: z.string().optional(),
  /** A shell command that would show the session, where no terminal does. */
  command: z.string().optional(),
  /** In reply to `overSsh`: the port, on the calling machine, of the SSH connection that shows the session. */
  sshPort: z.number().optional(),
});
export type Jump = z.infer<typeof jump>;

const requestPart = z.object({
  label: z.string(),
  text: z.string(),
  format: z.enum(["text", "shell", "diff", "json", "markdown"]).catch("text"),
  /** A "command" that a shell runs, the "path" of a file, a "change" to that file, a "patch" that names its files, or a "warning". */
  role: z.string().optional(),
});
export type RequestPart = z.infer<typeof requestPart>;

export const DECISIONS = ["allow", "always", "deny"] as const;

const option = z.object({ label: z.string(), description: z.string().optional() });

/** The answer to a `secret` question is never to be shown or kept. */
const question = z.object({
  question: z.string(),
  multiple: z.boolean(),
  options: z.array(option),
  secret: z.boolean().optional(),
});

/** The answers that a request can take. */
const offer = z.object({
  decisions: z.array(z.string()),
  /** Whether a denial can say why. */
  takesMessage: z.boolean(),
  /** The permission rule that the answer "always" would save. */
  rule: z.string().optional(),
  modes: z.array(z.string()),
  questions: z.array(question),
});
export type Offer = z.infer<typeof offer>;

const wholeRequest = openRequest.extend({
  /** The name of the tool that asks. All of its input is in `parts`. */
  tool: z.string().optional(),
  parts: z.array(requestPart),
  offer: offer.optional(),
  incomplete: z.boolean().optional(),
  /** Why there is no offer. */
  cannotAnswer: z.string().optional(),
});
export type WholeRequest = z.infer<typeof wholeRequest>;

const answer = z.object({
  decision: z.enum(DECISIONS).optional(),
  message: z.string().optional(),
  mode: z.string().optional(),
  choices: z.array(z.union([z.string(), z.array(z.string())])).optional(),
});
export type Answer = z.infer<typeof answer>;

const remoteStatus = z.object({
  name: z.string(),
  askedAt: z.number(),
  connected: z.boolean(),
  release: z.string().optional(),
  sessions: z.number(),
  problem: problem.optional(),
});
export type RemoteStatus = z.infer<typeof remoteStatus>;

/** A session's folder whose branch is not shown. The `cause` is "silent" or "refused". */
const unreadFolder = z.object({ folder: z.string(), cause: z.string() });
export type UnreadFolder = z.infer<typeof unreadFolder>;

const status = z.object({
  release: z.string(),
  node: z.string(),
  nodePath: z.string(),
  pid: z.number(),
  port: z.number().nullable(),
  agentsHeardAt: z.record(z.string(), z.number()),
  menuBar: z.object({ heardAt: z.number().optional(), gaveUp: z.boolean() }),
  /** Tells one companion from another. */
  id: z.string(),
  now: z.number(),
  remotes: z.array(remoteStatus),
  unreadFolders: z.array(unreadFolder),
});

const newSession = z.object({
  agent: z.string(),
  folder: z.string(),
  prompt: z.string().optional(),
  where: z.enum(["auto", "tmux", "terminal"]).optional(),
  /** The caller's pid, whose tmux is the one to use. */
  from: z.int().positive().optional(),
  /** Start in a new git worktree, on a new branch of this name. With `true`, Beckon makes a name up. */
  worktree: z.union([z.boolean(), z.string().max(100)]).optional(),
  /** Start in the agent's mode for planning, and with this model. */
  plan: z.boolean().optional(),
  model: z.string().max(200).optional(),
  /** Start in a tmux window, and leave the user's focus where it is. */
  background: z.boolean().optional(),
});
const started = z.object({
  opened: z.string(),
  folder: z.string().optional(),
  /** The new worktree's branch, and the tmux window's name. */
  branch: z.string().optional(),
  window: z.string().optional(),
});
const ticket = z.object({ ticket: z.string(), pid: z.int().positive().optional() });

const evidence = z.array(z.object({ at: z.number(), source: z.string(), said: z.string() }));
const explanation = z.object({ session: row, because: z.string(), pid: z.number().optional(), evidence });
const conversation = work.exchange.extend({
  /** The unseen exchanges before the last one, oldest first. */
  earlier: z.array(work.exchange).optional(),
  outbox: z.array(work.message).optional(),
});
const exchange = conversation.extend({
  session: row,
  /** Opaque. A reply that names it is refused once a later turn has begun. */
  turn: z.string().optional(),
  /** As the agent wrote it. For a session that waits, what it said last before it asked. */
  reply: z.string().optional(),
  /** The tool at work. */
  activity: z.string().optional(),
  /** The agent's latest words in a running turn. */
  said: z.string().optional(),
  /** This task's last tool calls, oldest first. */
  steps: z.array(work.step).optional(),
  todos: z.array(work.todo).optional(),
  model: z.string().optional(),
  mode: z.string().optional(),
  costUsd: z.number().optional(),
  /** What else steering this agent does. */
  steerWarning: z.string().optional(),
  /** Why the session is not `replyable`, and why it is not `interruptible`. */
  cannotReply: z.string().optional(),
  cannotInterrupt: z.string().optional(),
});
const sent = z.object({ status: z.string() });
const lastJump = jump.extend({ at: z.number(), fromBanner: z.boolean() });
const reach = jump.extend({ inView: z.boolean().optional(), lastJump: lastJump.optional() });
const agentChoice = z.object({ name: z.string(), label: z.string(), plans: z.boolean().optional() });
const pauseSeconds = z.number().min(0).max(MAX_PAUSE_SECONDS);
const none = z.object({});
const ofSession = z.object({ session: z.string().min(1) });

/** `overSsh` comes from another machine: its own ports of its terminals' SSH connections to this one. 0 is any. */
const ofTarget = ofSession.extend({ overSsh: z.array(z.number()).optional() });

/** Only this command's background deeplink is accepted, since the companion hands it to `open`. */
const deeplink = z
  .string()
  .regex(/^raycast[a-z-]*:\/\/extensions\/[\w.-]+\/beckon\/agent-status\?launchType=background$/);

/** What the menu bar posts to `/menu-bar` for its snapshot. */
export const menuBarFetch = z.object({ deeplink, byUser: z.boolean() });

/**
 * Gives a method its scope. A "session" or "request" method has a parameter of that name, and runs on the machine
 * that has that session or request. A "machine" method runs where it is called: a jump moves this machine's windows.
 */
function about<const Scope extends "machine" | "session" | "request">(scope: Scope) {
  return <P extends z.ZodType, R extends z.ZodType>(params: P, result: R) => ({ scope, params, result });
}
const aboutMachine = about("machine");
const aboutSession = about("session");
const aboutRequest = about("request");

export const methods = {
  focus: aboutMachine(ofTarget.extend({ fromBanner: z.boolean().default(false) }), jump),
  next: aboutMachine(none, jump.extend({ session: row.nullable() })),
  back: aboutMachine(none, jump),
  open: aboutMachine(ofSession.extend({ from: newSession.shape.from, fromBanner: z.boolean().optional() }), jump),
  reach: aboutMachine(ofTarget.extend({ checkView: z.boolean().default(false) }), reach),
  pause: aboutMachine(z.object({ seconds: pauseSeconds }), z.object({ pausedUntil: z.number().optional() })),
  silence: aboutMachine(z.object({ project: z.string().min(1).max(300), silenced: z.boolean().default(true) }), none),
  /** The user has just selected this session in a list, or with no session, has left it. Its alerts wait a moment. */
  select: aboutMachine(ofSession.partial(), none),
  /** Fails, with the reason, if the command that resumes a session of this machine would not bring it back as it was. */
  checkResume: aboutMachine(ofSession, none),
  launch: aboutMachine(ticket, z.object({ command: z.string() })),
  launchOptions: aboutMachine(none, z.object({ agents: z.array(agentChoice), folders: z.array(z.string()) })),
  new: aboutMachine(newSession, started),
  wakeMenuBar: aboutMachine(none, z.object({ sent: z.boolean() })),
  /** Says in a banner that an answer from a banner has failed. */
  answerFailed: aboutMachine(z.object({ reason: z.string() }), none),
  testAlert: aboutMachine(ofSession.partial(), none),
  status: aboutMachine(none, status),

  /** `toAct` finds the session as the methods do that act on one. */
  explain: aboutSession(ofSession.extend({ toAct: z.boolean().optional() }), explanation),
  show: aboutSession(ofSession, exchange),
  showEnded: aboutSession(ofSession, conversation.extend({ session: ended })),
  /** `brief` leaves out the patches. */
  diff: aboutSession(ofSession.extend({ brief: z.boolean().optional() }), work.diff),
  /** The `status` is "sent", or "pending" while the text waits in the session's outbox. */
  reply: aboutSession(
    ofSession.extend({ text: z.string(), turn: z.string().optional(), delivery: z.enum(work.DELIVERIES).optional() }),
    sent,
  ),
  /** Takes a message out of the outbox. */
  withdraw: aboutSession(ofSession.extend({ message: z.string() }), none),
  end: aboutSession(ofSession, none),
  worktree: aboutSession(ofSession, z.object({ worktree: work.worktree.optional() })),
  removeWorktree: aboutSession(ofSession, z.object({ path: z.string(), deletedBranch: z.string().optional() })),
  interrupt: aboutSession(ofSession, sent),
  snooze: aboutSession(ofSession.extend({ seconds: pauseSeconds }), none),
  dismiss: aboutSession(ofSession.extend({ afterVisit: z.boolean().optional() }), none),
  markSeen: aboutSession(ofSession.extend({ inView: z.boolean().optional() }), none),
  markUnseen: aboutSession(ofSession, none),
  mute: aboutSession(ofSession.extend({ muted: z.boolean().default(true) }), none),
  claimPush: aboutSession(ofSession.extend({ by: z.string().max(64) }), z.object({ granted: z.boolean() })),

  /** `brief` leaves out the lines of context around an edit. */
  getRequest: aboutRequest(z.object({ request: z.string(), brief: z.boolean().optional() }), wholeRequest),
  answer: aboutRequest(answer.extend({ request: z.string() }), sent.extend({ confirmed: z.boolean().optional() })),
};

export type Method = keyof typeof methods;
export type Params<M extends Method> = z.input<(typeof methods)[M]["params"]>;
export type Result<M extends Method> = z.infer<(typeof methods)[M]["result"]>;

export type Ask<Of extends Method = Method> = <M extends Of>(method: M, params: Params<M>) => Promise<Result<M>>;

/** Turns an untyped call to a companion into a typed one, by validating each result. */
export const withValidResults =
  (call: (method: Method, params: unknown) => Promise<unknown>): Ask =>
  async (method, params) => {
    const { data, error } = methods[method].result.safeParse(await call(method, params));
    if (!error) return data as Result<typeof method>;
    throw new BeckonError("bad-reply", `The reply to "${method}" is not one that this Beckon reads.`, "Update Beckon.");
  };

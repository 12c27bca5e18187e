// The parts of the protocol that tell of an agent's work. Clients fetch them for one session at a time.
import * as z from "zod";

export const figures = z.object({ files: z.number(), added: z.number(), removed: z.number() });
export type Figures = z.infer<typeof figures>;

const changedFile = z.object({
  /** From the diff's `root`. */
  path: z.string(),
  /** "added", "modified", "deleted" or "renamed". */
  status: z.string(),
  /** The earlier path of a renamed file. */
  from: z.string().optional(),
  added: z.number(),
  removed: z.number(),
  /** In git's format, and as raw as the file. */
  patch: z.string().optional(),
  /** Why the file is named and not shown: "binary", "too-large", "filtered", "repository" or "unread". */
  omitted: z.string().optional(),
  /** Another session may have made some of this change, or all of it. */
  isShared: z.boolean().optional(),
  /** The change may include edits from before or after the task, or from another branch. */
  isUncertain: z.boolean().optional(),
});

export const diff = z.object({
  /** "task"; or "uncommitted" where its starting point is unknown; or "tool-calls" where git cannot be used. */
  basis: z.string(),
  /** The top of the checkout, or else the session's folder. */
  root: z.string(),
  files: z.array(changedFile),
  /** The task switched branches, pulled, merged or rebased. What that brought in is left out. */
  hasSwitched: z.boolean(),
  /** The whole paths of files that its tools edited, outside `root`, in a nested repository or ignored by git. */
  elsewhere: z.array(z.string()),
});
export type Diff = z.infer<typeof diff>;
export type ChangedFile = z.infer<typeof changedFile>;

/** A tool call. `kind` is "execute", "edit", "read" or "other", and `ok` is missing until it has ended. */
export const step = z.object({ kind: z.string(), summary: z.string(), ok: z.boolean().optional() });
export type Step = z.infer<typeof step>;

/** `status` is "pending", "in_progress" or "completed". */
export const todo = z.object({ text: z.string(), status: z.string() });
export type Todo = z.infer<typeof todo>;

export const progress = z.object({ done: z.number(), total: z.number() });

/** An exchange that the agent began by itself has no prompt. */
export const exchange = z.object({ prompt: z.string().optional(), reply: z.string().optional() });

/** How a text reaches a session that is at work: in its turn, after its turn, or in place of its turn. */
export const DELIVERIES = ["steer", "queue", "interrupt"] as const;
export type Delivery = (typeof DELIVERIES)[number];

/** A text that has yet to reach its agent, or that never will. */
export const message = z.object({
  id: z.string(),
  text: z.string(),
  delivery: z.string(),
  /** Why it was not delivered. */
  dropped: z.string().optional(),
  /** It was dropped for want of a confirmation, so the agent may have it all the same. */
  mayHaveArrived: z.boolean().optional(),
  /** Beckon holds it, so it can be taken back. */
  isWithdrawable: z.boolean(),
});
export type Message = z.infer<typeof message>;

/** A worktree that Beckon made. */
export const worktree = z.object({
  path: z.string(),
  branch: z.string().optional(),
  /** It has uncommitted or untracked files. */
  isDirty: z.boolean(),
  /** How many of its commits are on no merge target: the branch it was made from, the default one, their upstreams. */
  ahead: z.number(),
  /** It has had commits, and a merge target has all their work. */
  isMerged: z.boolean(),
  /** Why it cannot be removed now. */
  cannotRemove: z.string().optional(),
});
export type Worktree = z.infer<typeof worktree>;

export interface Figures {
  files: number;
  added: number;
  removed: number;
}

/**
 * Why a file is named and not shown.
 * - `filtered`: git stores it in another form, as with Git LFS.
 * - `repository`: it is a submodule, or a repository inside the checkout.
 * - `unread`: it could not be read, or not before the agent had changed it.
 */
export type Omission = "binary" | "too-large" | "filtered" | "repository" | "unread";

export interface ChangedFile {
  /** From the diff's `root`. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The earlier path of a renamed file. */
  from?: string;
  added: number;
  removed: number;
  /** In git's format. A file has either this or `omitted`. */
  patch?: string;
  omitted?: Omission;
  /** Another session may have made some of this change, or all of it. */
  isShared?: boolean;
  /** The change may include edits from before or after the task, or from another branch. */
  isUncertain?: boolean;
}

export interface Diff {
  /** `uncommitted` stands in where the task's starting point is unknown, and `tool-calls` where git cannot be used. */
  basis: "task" | "uncommitted" | "tool-calls";
  /** The top of the checkout, or else the session's folder. */
  root: string;
  files: ChangedFile[];
  /** The task switched branches, pulled, merged or rebased. What that brought in is left out. */
  hasSwitched: boolean;
  /** The whole paths of files that the task's tools edited, but that are outside `root` or that git ignores. */
  elsewhere: string[];
}

export const figuresOf = (files: ChangedFile[]): Figures => ({
  files: files.length,
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
});

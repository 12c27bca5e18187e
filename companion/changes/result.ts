import type { ChangedFile, Figures } from "../../shared/work";

export type { ChangedFile, Diff, Figures } from "../../shared/work";

/**
 * Why a file is named and not shown.
 * - `filtered`: git stores it in another form, as with Git LFS.
 * - `repository`: it is a submodule, or a repository inside the checkout.
 * - `unread`: it could not be read, or not before the agent had changed it.
 */
export type Omission = "binary" | "too-large" | "filtered" | "repository" | "unread";

export const figuresOf = (files: ChangedFile[]): Figures => ({
  files: files.length,
  added: files.reduce((sum, { added }) => sum + added, 0),
  removed: files.reduce((sum, { removed }) => sum + removed, 0),
});

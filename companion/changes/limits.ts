const MB = 2 ** 20;

export const LIMITS = {
  /** A larger or longer file is named, not shown. */
  fileBytes: MB / 2,
  fileLines: 20_000,
  /** The contents that one reading of a checkout takes in. */
  readingBytes: 8 * MB,
  /** One task's patches. */
  patchBytes: 2 * MB,
  /** The contents and patches that are kept for all sessions together. */
  keptBytes: 32 * MB,
  /** What one program may print. */
  outputBytes: 32 * MB,
  /** With more changed and untracked files than this, there is no diff. */
  files: 10_000,
  submodules: 16,
  /** For a folder or a program to answer. */
  answerMs: 20_000,
  /** For working out one task's patches. */
  patchMs: 10_000,
};

import { join, relative } from "node:path";
import type { ChangedFile } from "./result";

/** What is known of who wrote in a checkout during one task. Paths are whole, and have no links. */
export interface Authorship {
  /** The files that the task's own edit tools named. */
  own: Set<string>;
  /** The files that other sessions' edit tools named. */
  others: Set<string>;
  /** The files that they named just after the task's end, and so edited either before it or after it. */
  borderline: Set<string>;
  /** The roots of other sessions that ran a tool which can write without naming its files. */
  busyRoots: Set<string>;
  /** The task itself has run such a tool. */
  isBusy?: boolean;
}

export const isInside = (root: string, file: string): boolean => !/^\.\.(\/|$)/.test(relative(root, file));

/** Leaves out what only another session can have edited, and marks what cannot be told apart. */
export function attribute(root: string, files: ChangedFile[], authorship: Authorship): ChangedFile[] {
  const { own, others, borderline, busyRoots, isBusy } = authorship;
  return files.flatMap((file) => {
    const paths = [file.path, file.from ?? file.path].map((path) => join(root, path));
    const isOwn = paths.some((path) => own.has(path));
    const isOthers = paths.some((path) => others.has(path));
    if (isOthers && !isOwn && !isBusy) return [];
    const isShared = isOthers || busyRoots.has(root) || paths.some((path) => borderline.has(path));
    return isShared ? { ...file, isShared } : file;
  });
}

import type { Diff, Omission } from "./result";
import type { Version } from "./versions";

/** A file that may have changed. */
export interface Pair {
  path: string;
  before: Version;
  after: Version;
  omitted?: Omission;
  isUncertain?: boolean;
}

export interface Comparison {
  pairs: Pair[];
  hasSwitched: boolean;
  /** What is not compared: ignored paths, and nested repositories. A folder's path ends in a slash. */
  unseen: Set<string>;
}

/** A folder as a task found it. */
export interface Baseline {
  basis: Diff["basis"];
  root: string;
  /** The versions that are kept in memory. */
  kept(): Version[];
  /** Hears of files that a tool reads or edits, by their paths from the root. */
  notice?(paths: string[], isEdit: boolean): Promise<void>;
  /** Sets the folder as it is against the baseline. */
  compare(): Promise<Comparison>;
}

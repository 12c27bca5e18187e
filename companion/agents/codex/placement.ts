import type { ProcessId, Terminal } from "../../sessions/evidence";

/** The daemon unloads a thread a minute after the last TUI has left it. */
const UNLOAD_MS = 70_000;
const LOADING_MS = 3000;

/** Which TUI shows a thread, and the clues by which `pane-matching.ts` works that out. */
export class Placement {
  /** The port by which the daemon names the TUI that opened the thread last. */
  port?: number;
  /** When Beckon last saw the thread being opened or prompted, which proves that some TUI showed it then. 0 if never. */
  claimedAt = 0;
  /** When it was last seen at work. A TUI can go back to a thread that is at work with no word from the daemon. */
  busyAt = 0;
  /** Its TUI has left it since it was last opened. */
  isLeft = false;
  private doubtedAt = 0;
  private reopenedAt = 0;

  tui?: ProcessId;
  /** The title of `tui` has named the thread, so a title that does not means that the TUI has moved on. */
  isTitled = false;
  /** Its TUI may be showing another thread. */
  mayBeCovered = false;
  /** Why it has no `tui`. Undefined until the terminals have been polled. */
  missing?: Terminal["missing"];
  /** No TUI shows it. Undefined until it has been claimed, or the terminals polled. */
  isAbandoned?: boolean;

  constructor(tui?: ProcessId) {
    this.tui = tui;
  }

  /** Some TUI has just opened or prompted the thread. */
  claim(at: number) {
    if (this.isLeft) this.reopenedAt = at;
    this.claimedAt = Math.max(at, this.claimedAt);
    this.isLeft = false;
    this.isAbandoned = false;
  }

  notePort(port: number | undefined) {
    this.port = port;
  }

  noteWork(at: number) {
    this.busyAt = at;
  }

  /** Some TUI has gone to another TUI's thread. The daemon does not say which, so it may have been this one's. */
  doubt(at: number) {
    this.doubtedAt = at;
  }

  leave() {
    this.isLeft = true;
  }

  seat({ pid, start }: ProcessId, isInTitle: boolean, hasRivals: boolean, now: number) {
    const isDoubted = this.doubtedAt > this.claimedAt && now - this.doubtedAt < UNLOAD_MS;
    this.tui = { pid, start };
    this.isTitled ||= isInTitle;
    this.mayBeCovered = hasRivals || isDoubted;
    this.missing = undefined;
    this.isAbandoned = false;
  }

  /** If no TUI was found at all, the process search may have failed, so a thread that never had one is not abandoned. */
  unseat(missing: Terminal["missing"], wasAnyTuiFound: boolean) {
    this.tui = undefined;
    this.isTitled = false;
    this.mayBeCovered = false;
    this.missing = missing;
    this.isAbandoned = missing === "none" && (this.isLeft || wasAnyTuiFound);
  }

  /** The title of a TUI that loads a thread always spins. */
  isLoading(now: number): boolean {
    return now - this.reopenedAt < LOADING_MS;
  }

  terminal(): Terminal | undefined {
    if (this.tui) return { process: this.tui, env: {} };
    return this.missing && { env: {}, missing: this.missing };
  }
}

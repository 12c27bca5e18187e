import type { ProcessId, Testimony } from "../../sessions/evidence";
import type { Status } from "./daemon";

/** What the daemon says of a thread and its subagents, and what has become of a daemon that has stopped answering. */
export class DaemonStatus {
  status?: Status;
  hasBeenActive = false;
  /** The subagents that are at work. */
  readonly subagents = new Map<string, Status>();
  /** Set while the daemon does not answer. `isForGood`: it has exited, and no other has replaced it. */
  loss?: { pid: number; isForGood: boolean };
  /** The TUI that the row lives by in place of a lost daemon, whose exit would otherwise end the row. */
  standIn?: ProcessId;

  hear(status: Status | undefined) {
    this.status = status;
    this.hasBeenActive ||= status?.type === "active";
    this.loss = undefined;
  }

  hearOfSubagent(id: string, status: Status | undefined) {
    if (status?.type === "active") this.subagents.set(id, status);
    else this.subagents.delete(id);
  }

  /** The TUI starts another daemon if this one has died. Otherwise Beckon soon reconnects. */
  lose(pid: number | undefined, tui: ProcessId | undefined) {
    if (this.status && pid) this.loss = { pid, isForGood: false };
    if (this.status && tui) this.standIn = tui;
    this.status = undefined;
    this.subagents.clear();
  }

  /** A poll has looked for the lost daemon, and for any other of its home. */
  noteSearch(hasFoundOne: boolean) {
    if (this.loss) this.loss.isForGood = !hasFoundOne;
  }

  /** A live daemon is known to run the thread. */
  regain() {
    this.loss = undefined;
    this.standIn = undefined;
  }

  /** Undefined if the daemon does not say. */
  isBusy(): boolean | undefined {
    return this.status && (this.status.type === "active" || this.subagents.size > 0);
  }

  testimony(): Testimony | undefined {
    // A TUI that loses its daemon in the middle of a turn spins on for as long as it tries to reconnect.
    if (!this.status) return this.loss?.isForGood ? { state: "idle" } : undefined;
    const flags = [this.status, ...this.subagents.values()].flatMap(({ activeFlags }) => activeFlags);
    if (flags.includes("waitingOnApproval")) return { state: "waiting", reason: "permission" };
    if (flags.includes("waitingOnUserInput")) return { state: "waiting", reason: "question" };
    if (flags.some((flag) => flag.startsWith("waitingOn"))) return { state: "waiting", reason: "other" };
    return { state: this.status.type === "active" ? "running" : "idle" };
  }
}

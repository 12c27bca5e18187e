import type { Testimony } from "../../sessions/evidence";

/** How long a dialog takes to be drawn. */
export const DRAW_MS = 1500;
/** Codex cuts a long name in the title, and keeps at least this much of it. */
const NAME_LENGTH = 30;

type Activity = "waiting" | "running" | "none";

export type Named = { id: string; name?: string; preview?: string };

const WAITING = /^\[ [!.] \] Action Required( \| |$)/;
/** The spinner can be any item of the title. Unlike the others, it has no " | " around it. */
const SPINNER = /(?:^| )[\u2800-\u28ff](?: |$)/;

/** A thread can be named after a pasted log, so a spinner in its name does not count. */
function activityIn(title: string, { name, preview }: Named): Activity {
  if (WAITING.test(title)) return "waiting";
  const labels = [name, preview].flatMap((label) => (label ? label.slice(0, NAME_LENGTH) : []));
  return SPINNER.test(labels.reduce((rest, label) => rest.replace(label, ""), title)) ? "running" : "none";
}

export const withoutActivity = (title: string): string =>
  title.replace(WAITING, "").split(SPINNER).filter(Boolean).join(" | ");

/** The start of a thread's id, where the title is set to include `session-id`. */
export const idIn = (title = ""): string | undefined => /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]+/.exec(title)?.[0];

/** Whether the title is that of this thread: certainly by its id, or probably by its name. */
export function shows(title: string | undefined, thread: Named): boolean {
  const id = idIn(title);
  if (id || !title) return !!id && thread.id.startsWith(id);
  const items = ` | ${withoutActivity(title)} | `;
  return [thread.name, thread.preview]
    .map((name) => name && withoutActivity(name))
    .some(
      (name) =>
        name && items.includes(name.length > NAME_LENGTH ? ` | ${name.slice(0, NAME_LENGTH)}` : ` | ${name} | `),
    );
}

/** What the titles of a thread's TUI have told of its state. */
export class TitleWitness {
  /** Undefined while no title is known to describe the thread. */
  activity?: Activity;
  /** The title has had a spinner, so a title without one means idle. */
  private spins = false;
  /** "Action Required" left the title at the last poll. With animations off, that is the only sign of an answer. */
  private wasJustAnswered = false;
  private askedAsyncAt?: number;

  read(title: string | undefined, thread: Named, now: number) {
    const wasAsking = this.activity === "waiting";
    this.activity = title === undefined ? undefined : activityIn(title, thread);
    this.wasJustAnswered = wasAsking && this.activity === "none";
    this.spins ||= this.activity === "running";
    if (this.activity !== "waiting" && now - (this.askedAsyncAt ?? now) > DRAW_MS) this.askedAsyncAt = undefined;
  }

  lose() {
    this.activity = undefined;
  }

  /** /title can take the spinner away at any time, so a title that is still while the agent works must spin anew. */
  noteWork() {
    if (this.activity === "none") this.spins = false;
  }

  /** An async question keeps "Action Required" in the title while the agent works on. */
  noteAsyncQuestion(at: number) {
    this.askedAsyncAt = at;
  }

  testimony(isInTurn: boolean): Testimony | undefined {
    if (!this.activity) return undefined;
    if (this.activity === "waiting") return this.askedAsyncAt ? undefined : { state: "waiting", reason: "other" };
    if (this.activity === "running") return { state: "running" };
    if (this.spins) return { state: "idle" };
    // A title that never spins tells only that the dialog has gone. The hooks tell whether the turn goes on.
    if (!this.wasJustAnswered) return undefined;
    return { state: isInTurn ? "running" : "idle" };
  }
}

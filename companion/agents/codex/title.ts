/** Codex cuts a long name in the title, and keeps at least this much of it. */
const NAME_LENGTH = 30;

export type Activity = "waiting" | "running" | "none";

const WAITING = /^\[ [!.] \] Action Required( \| |$)/;
const SPINNER = /[\u2800-\u28ff] ?/;

export const activityIn = (title: string): Activity =>
  WAITING.test(title) ? "waiting" : SPINNER.test(title) ? "running" : "none";

export const withoutActivity = (title: string): string => title.replace(WAITING, "").replace(SPINNER, "");

/** The start of a thread's id, where the title is set to include `session-id`. */
export const idIn = (title = ""): string | undefined => /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]+/.exec(title)?.[0];

/** Whether the title is that of this thread: certainly by its id, or probably by its name. */
export function shows(title: string | undefined, thread: { id: string; name?: string; preview?: string }): boolean {
  const id = idIn(title);
  if (id || !title) return !!id && thread.id.startsWith(id);
  const items = ` | ${withoutActivity(title)} | `;
  return [thread.name, thread.preview].some(
    (name) => name && items.includes(name.length > NAME_LENGTH ? ` | ${name.slice(0, NAME_LENGTH)}` : ` | ${name} | `),
  );
}

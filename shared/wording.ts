import type { Answer, Jump, Result } from "./methods";
import type { Ended, Limit, Row, State } from "./protocol";
import { folderName } from "./text";

export const STATE_NAMES: Record<State, string> = {
  waiting: "Waiting",
  idle: "Idle",
  running: "Running",
  stale: "Unconfirmed",
};

const REASONS = new Map([
  ["permission", "Needs permission"],
  ["question", "Has a question"],
  ["plan", "Plan to review"],
  ["other", "Needs you"],
  ["finished", "Finished"],
  ["failed", "Failed"],
  ["interrupted", "Interrupted"],
  ["suspended", "Suspended"],
  ["ready", "Ready"],
  ["working", "Working"],
  ["retrying", "Retrying"],
  ["silent", "No word"],
  ["unreported", "Started, no word yet"],
  ["disconnected", "Disconnected"],
]);

export function describeReason({ reason, state, question, unconfirmed }: Row): string {
  if (question && reason === "finished") return "Finished with a question";
  const words = REASONS.get(reason) ?? STATE_NAMES[state];
  return unconfirmed && state === "waiting" ? `${words}, unconfirmed` : words;
}

export function describeEnd({ how, unseen }: Ended): string {
  if (how === "died") return "Died in the middle of a turn";
  return unseen ? "Exited, its last turn unseen" : "Exited";
}

/** What is being asked, or how the last reply began. */
export function describeActivity(row: Row): string {
  const { requests, reason, question, reply, earlier, dropped, note, conflict } = row;
  const [first, ...others] = requests;
  if (reason === "retrying" && note) return note;
  const more = others.length ? `+${others.length} more` : "";
  const asides = [
    more,
    earlier && `${earlier + 1} unseen replies`,
    dropped && "your message was not delivered",
    note,
    conflict && `shares ${folderName(conflict.file)} with ${conflict.title}`,
  ].flatMap((aside) => (aside ? [`(${aside})`] : []));
  return [first ? first.summary : (question ?? reply), ...asides].filter(Boolean).join(" ");
}

/** Such as `Needs permission: Bash: npm test`. */
export const describeWhat = (row: Row): string =>
  [describeReason(row), describeActivity(row)].filter(Boolean).join(": ");

export function markOf({ muted, snoozedUntil, unseen }: Row): string {
  if (muted) return " (muted)";
  if (snoozedUntil) return " (snoozed)";
  return unseen ? " •" : "";
}

export type Located = Pick<Row, "repository" | "cwd" | "worktree" | "host" | "branch" | "surface">;

export const projectName = ({ repository, cwd }: Located): string | undefined => repository ?? folderName(cwd);

/** Such as `shop`, or `devbox:shop` on another machine. A repository's worktrees are one project. */
export const describeProject = (row: Located): string => [row.host, projectName(row)].filter(Boolean).join(":");

export const describeAgent = ({ agent, agentLabel = agent }: Pick<Row, "agent" | "agentLabel">): string => agentLabel;

/** Such as `shop (main)`, `shop/hotfix (fix-login)` in a linked worktree, or `devbox:shop` on another machine. */
export function describePlace(row: Located): string {
  const path = [projectName(row), row.worktree].filter(Boolean).join("/");
  const folder = [row.host, path].filter(Boolean).join(":");
  const place = row.branch ? `${folder} (${row.branch})` : folder;
  return [place, row.surface].filter(Boolean).join(", ");
}

export function describeDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds}s`;
  if (hours < 1) return `${minutes}m`;
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d`;
}

export const describeAge = (since: number): string => describeDuration(Date.now() - since);

export const NOBODY_WAITS = "Nobody is waiting";

export function describeJump({ reached, reason, command }: Jump, title: string): string {
  const outcome = reached === "none" ? `Could not reach ${title}` : `Jumped to ${title}`;
  return `${outcome}: ${reason}${command ? `. Run: ${command}` : ""}`;
}

export function describeStart({ opened, window, branch }: Result<"new">, isBackground = false): string {
  const place = opened === "tmux" ? "a new tmux window" : "a new terminal";
  const where = isBackground && window ? `the background, in the tmux window ${window}` : place;
  return `Started in ${where}${branch ? `, on the new branch ${branch}` : ""}`;
}

/** Undefined once the pause is over. */
export const describePause = (until = 0, now = Date.now()): string | undefined =>
  until > now ? `Alerts are paused for ${describeDuration(until - now + 999)}` : undefined;

const WINDOWS: Record<number, string> = { 300: "five-hour", 10_080: "weekly" };

/** A figure past its reset time is out of date. */
export const currentLimits = (limits: Limit[], now = Date.now()) => limits.filter(({ resetsAt }) => resetsAt > now);

/** A usage limit's line, and its pieces. `when` is the time of its reset. */
export function describeLimit(limit: Limit, when: string) {
  const { account, model, windowMinutes, usedPercent } = limit;
  const agent = describeAgent(limit);
  const scope = [account && folderName(account), model].filter(Boolean).join(", ");
  const used = `${scope ? `${agent} (${scope})` : agent}: ${Math.floor(usedPercent)}%`;
  const window = WINDOWS[windowMinutes] ?? describeDuration(windowMinutes * 60_000);
  return { used, window, line: `${used} of the ${window} limit, resets ${when}` };
}

export const describeLimits = (limits: Limit[], now = Date.now()): string[] =>
  currentLimits(limits, now).map((limit) => describeLimit(limit, `in ${describeDuration(limit.resetsAt - now)}`).line);

export const describeCheckout = (elapsedMs: number): string =>
  `Checking out the worktree${elapsedMs < 1000 ? "" : `, ${describeDuration(elapsedMs)} so far`}…`;

/** Such as `"Fix the test" in shop (main)`. */
export const describeSession = (row: Row | Ended): string =>
  [`"${row.title}"`, describePlace(row)].filter(Boolean).join(" in ");

/** What became of an answer, such as "Denied". */
export function describeAnswered({ decision }: Answer, { confirmed }: Result<"answer">): string {
  if (!decision) return confirmed ? "Answered" : "Answer sent, but not confirmed";
  if (decision === "deny") return confirmed ? "Denied" : "Denial sent, but not confirmed";
  return confirmed ? "Allowed" : "Approval sent, but not confirmed";
}

export const describeBack = ({ reached, reason }: Jump): string =>
  reached === "none" ? `Could not jump back: ${reason}` : `Jumped back to ${reason}`;

/** The figures of the menu bar and of `beckon count`: such as "2", or "2 (1)" with an unseen turn. */
export const describeCount = (waiting: number, unseen: number): string =>
  unseen ? `${waiting} (${unseen})` : `${waiting}`;

/** Takes the place of the figures when the companion cannot be reached. */
export const NO_COUNT = "?";

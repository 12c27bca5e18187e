import type { Row } from "./protocol";
import type { ChangedFile, Diff, Figures, Message, Worktree } from "./work";

export const describeLines = ({ added, removed }: Omit<Figures, "files">): string => `+${added} −${removed}`;

/** Such as `3 files +12 −4`. */
export const describeChanges = (figures: Figures): string =>
  `${figures.files} ${figures.files === 1 ? "file" : "files"} ${describeLines(figures)}`;

export const describeProgress = ({ done, total }: NonNullable<Row["progress"]>): string => `${done} of ${total}`;

/** What a row tells of its task's work, such as `2 of 5` and `3 files +12 −4`. */
export const describeFigures = ({ progress, changes, pending }: Row): string[] =>
  [
    progress && describeProgress(progress),
    changes && describeChanges(changes),
    pending && `${pending} to send`,
  ].flatMap((figure) => figure || []);

export const describeCost = (usd: number): string => `$${usd.toFixed(2)}`;

const BASES = new Map([
  ["uncommitted", "Beckon did not see where this task began. These are all uncommitted changes."],
  ["tool-calls", "Git cannot be used in this folder, so these are only the files that the agent's edit tools named."],
]);

/** What the reader of a diff must know so as not to take it for more than it is. */
export const caveatsOf = ({ basis, hasSwitched, elsewhere }: Diff): string[] =>
  [
    BASES.get(basis),
    hasSwitched && "The task switched branches, pulled, merged or rebased. What that brought in is left out.",
    elsewhere.length > 0 &&
      `Also edited, outside the checkout, in a nested repository or ignored by git: ${elsewhere.join(", ")}`,
  ].flatMap((caveat) => caveat || []);

const OMISSIONS = new Map([
  ["binary", "It is binary, or not UTF-8."],
  ["too-large", "It is too large to show."],
  ["filtered", "Git stores it in another form, as with Git LFS."],
  ["repository", "It is a repository of its own."],
]);

export const caveatsOfFile = ({ from, omitted, isShared, isUncertain }: ChangedFile): string[] =>
  [
    from && `Renamed from ${from}.`,
    omitted && (OMISSIONS.get(omitted) ?? "It could not be read before it changed."),
    isShared && "Another session worked here too, and may have made this change.",
    isUncertain && "It may include edits from just before or after the task, or from another branch.",
  ].flatMap((caveat) => caveat || []);

export function describeMessage({ delivery, dropped, mayHaveArrived }: Message): string {
  if (mayHaveArrived) return "The agent did not confirm it, but may have it. Look before you send it again.";
  if (dropped) return `Not delivered. ${dropped}`;
  return delivery === "steer" ? "On its way into the turn." : "To be sent when the turn has ended.";
}

export function describeWorktree({ isDirty, ahead, isMerged }: Worktree): string {
  const commits = isMerged ? "merged" : ahead > 0 && `${ahead} ${ahead === 1 ? "commit" : "commits"} ahead`;
  return [isDirty && "uncommitted changes", commits].filter(Boolean).join(", ") || "no changes";
}

import type { Worktree } from "../../../shared/work";
import { tilde } from "../../system/files";
import { callCompanion } from "../client";
import { printJson, printText } from "../output";

export async function worktree(session: string, { remove, json }: { remove?: true; json?: true }): Promise<void> {
  if (remove) return removeWorktree(session, json);
  const found = await callCompanion("worktree", { session });
  if (json) return printJson(found);
  if (!found.worktree) return printText("That session is in no worktree that Beckon made.");
  const { path, branch = "no branch", isDirty, cannotRemove } = found.worktree;
  printText(`${tilde(path)}, on ${branch}: ${isDirty ? "dirty" : "clean"}, ${describeCommits(found.worktree)}.`);
  printText(cannotRemove ? `It cannot be removed yet. ${cannotRemove}` : "Add --remove to remove it.");
}

async function removeWorktree(session: string, json?: true): Promise<void> {
  const removed = await callCompanion("removeWorktree", { session });
  if (json) return printJson(removed);
  const { path, deletedBranch } = removed;
  printText(`Removed ${tilde(path)}${deletedBranch ? `, and its branch ${deletedBranch}.` : ". Its branch is kept."}`);
}

function describeCommits({ ahead, isMerged }: Worktree): string {
  if (isMerged) return "merged";
  return ahead ? `${ahead} ahead` : "no commits";
}

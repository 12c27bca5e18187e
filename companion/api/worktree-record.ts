import { dirname, join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../shared/text";
import { inTime } from "../changes/child";
import { readText, toJson, writeAtomically } from "../system/files";
import { readCheckout } from "../system/git";

// The record is in git's own folder for the worktree, so it moves with the worktree and is deleted with it.
const FILE = "beckon.json";

const record = z.object({
  /** The branch that Beckon made, and its first commit. */
  branch: z.string(),
  base: z.string(),
  /** The branch from which it was made, unless HEAD was detached. */
  sourceBranch: z.string().optional(),
  /** The checkout from which the worktree was made, and a digest of each ignored file that was copied from there. */
  source: z.string(),
  copied: z.record(z.string(), z.string()),
});
export type WorktreeRecord = z.infer<typeof record>;

export const writeRecord = (gitFolder: string, made: WorktreeRecord): void =>
  writeAtomically(join(gitFolder, FILE), toJson(made));

/** Undefined unless the folder is in a worktree that Beckon made. It runs no git. */
export async function findRecord(folder: string): Promise<(WorktreeRecord & { gitFolder: string }) | undefined> {
  const { headFile } = await inTime(folder, readCheckout(folder));
  if (!headFile) return undefined;
  const gitFolder = dirname(headFile);
  const made = record.safeParse(parseJson(readText(join(gitFolder, FILE)) ?? "")).data;
  return made && { ...made, gitFolder };
}

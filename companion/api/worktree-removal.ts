import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import type { Worktree } from "../../shared/work";
import { fieldsIn, openRepository, type Repository } from "../changes/repository";
import type { Feed } from "../feed/feed";
import { removeIfEmpty } from "../system/files";
import { isMissing, isResponsive, realFolder } from "../system/folders";
import type { Handlers } from "./handlers";
import { findEnded, findRow } from "./lookup";
import { readCommits } from "./worktree-commits";
import { findIrreplaceable } from "./worktree-files";
import { findRecord } from "./worktree-record";
import { git, requireGit } from "./worktree";

const REMOVAL_MS = 600_000;

const STATUS = [
  ...["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
  ...["--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty"],
];

/** Why a worktree cannot be removed, and what to do about it. */
type Obstacle = { cause: string; remedy: string };

const because = (cause: string, remedy: string): Obstacle => ({ cause, remedy });
const refusal = (message: string, remedy: string) => new BeckonError("refused", message, remedy);

const UNDER_WAY = because("A rebase or a merge is under way in it.", "Finish or abort that first.");
/** The files in git's folder for a worktree that rule out its removal. */
const MARKS = {
  locked: because("It is locked.", "Unlock it with `git worktree unlock`."),
  modules: because("It has submodules, which may hold work of their own.", "Check them, and remove it with git."),
  "rebase-merge": UNDER_WAY,
  "rebase-apply": UNDER_WAY,
  MERGE_HEAD: UNDER_WAY,
};

/** The methods that tell of a worktree that Beckon made, and remove it. Its session may have ended. */
export function worktreeMethods(feed: Feed): Handlers<"worktree" | "removeWorktree"> {
  async function inspect(session: string, mayRunFilters = false) {
    const { cwd } = feed.own.get(session)?.row ?? findEnded(feed.own, session) ?? findRow(feed.own, session);
    const record = cwd && (await isResponsive(cwd)) && !(await isMissing(cwd)) && (await findRecord(cwd));
    if (!record) return undefined;
    const repository = await openRepository(await requireGit(), cwd);
    const { branch, seemsDirty, ignored } = await readStatus(repository);
    const isDirty = seemsDirty && !(mayRunFilters && (await isCleanWithFilters(repository)));
    const commits = await readCommits(repository, record, branch);
    const worktree: Worktree = { path: repository.top, branch, isDirty, ...commits };

    const obstacle =
      (await findUser(repository.top)) ??
      Object.entries(MARKS).find(([name]) => existsSync(join(record.gitFolder, name)))?.[1] ??
      (await findUnsavedWork(repository, worktree)) ??
      lossOf(await findIrreplaceable(repository.top, [...ignored, ...(await listHidden(repository))], record));
    return { worktree, obstacle, record };
  }

  async function findUser(top: string): Promise<Obstacle | undefined> {
    for (const { facts } of feed.ledger.all()) {
      const folders = await Promise.all([facts.cwd, facts.resumeFolder].flatMap((each) => each ?? []).map(realFolder));
      if (folders.some((folder) => `${folder}/`.startsWith(`${top}/`)))
        return because("A session is still open in it.", "End that session first.");
    }
    return undefined;
  }

  return {
    async worktree({ session }) {
      const { worktree, obstacle } = (await inspect(session)) ?? {};
      const cannotRemove = obstacle && `${obstacle.cause} ${obstacle.remedy}`;
      return { worktree: worktree && { ...worktree, cannotRemove } };
    },

    async removeWorktree({ session }) {
      const found = await inspect(session, true);
      if (!found) throw refusal("That session is in no worktree that Beckon made.", "Remove other worktrees with git.");
      const { worktree, obstacle, record } = found;
      if (obstacle) throw refusal(`The worktree was not removed. ${obstacle.cause}`, obstacle.remedy);

      const { path, branch, ahead, isMerged } = worktree;
      const common = dirname(dirname(record.gitFolder));
      // With no --force, git looks for uncommitted files once more.
      const removal = await git(common, ["worktree", "remove", path], REMOVAL_MS);
      if (!removal.ok) throw refusal(`The worktree was not removed: ${removal.error}.`, "Mend that, and try again.");
      if (dirname(path).endsWith(".worktrees")) removeIfEmpty(dirname(path));

      const isSpent = branch === record.branch && (isMerged || !ahead);
      const isDeleted = isSpent && (await git(common, ["branch", "-D", record.branch])).ok;
      return { path, deletedBranch: isDeleted ? branch : undefined };
    },
  };
}

async function readStatus({ status }: Repository) {
  const lines = fieldsIn(await status(STATUS));
  const after = (start: string) => lines.flatMap((line) => (line.startsWith(start) ? line.slice(start.length) : []));
  return {
    branch: after("# branch.head ").find((name) => name !== "(detached)"),
    seemsDirty: lines.some((line) => !/^[#!]/.test(line)),
    ignored: after("! "),
  };
}

/** Without its filter, such as Git LFS, a file seems changed if git cannot go by its date. */
async function isCleanWithFilters({ top }: Repository): Promise<boolean> {
  const status = await git(top, ["status", "--porcelain", "--untracked-files=normal"], REMOVAL_MS);
  return status.ok && !status.stdout;
}

/** The tracked files whose edits git has been told to overlook, by --assume-unchanged or --skip-worktree. */
async function listHidden({ git }: Repository): Promise<string[]> {
  const lines = fieldsIn(await git(["ls-files", "-v", "-z"]));
  return lines.filter((line) => /^[a-zS]/.test(line)).map((line) => line.slice(2));
}

/** Commits on a branch are no obstacle, since the branch is kept. */
async function findUnsavedWork({ git }: Repository, { isDirty, branch }: Worktree): Promise<Obstacle | undefined> {
  if (isDirty) return because("It has uncommitted changes.", "Commit or discard them first.");
  const isOnBranch = branch ?? (await git(["for-each-ref", "--contains=HEAD", "refs/heads", "refs/remotes"])).length;
  return isOnBranch ? undefined : because("It has commits that are on no branch.", "Make a branch for them first.");
}

const lossOf = (file?: string) =>
  file === undefined
    ? undefined
    : because(`${excerpt(file)} is new or changed, and git does not keep it.`, "Move or delete that file first.");

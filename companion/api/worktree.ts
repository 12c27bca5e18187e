import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import { BeckonError, messageOf, orUndefined } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { endGroupOnExit } from "../system/children";
import { realPath, removeIfEmpty, removeTree } from "../system/files";
import { isResponsive } from "../system/folders";
import { findGit } from "../system/git";
import { run, searchPath } from "../system/run";
import { copyIncluded } from "./worktree-files";
import { writeRecord } from "./worktree-record";

const QUERY_MS = 10_000;
const CHECKOUT_MINUTES = 10;
const WITHOUT = "start the session without a worktree";

export interface Worktree {
  branch: string;
  /** The place in the worktree that corresponds to the folder from which it was made. */
  folder: string;
  /** Removes the worktree and its branch. Only for one in which no agent has started. */
  discard(): Promise<void>;
}

/**
 * Makes `<repository>.worktrees/<name>`, on a new branch from the folder's HEAD. That is beside the repository, where
 * its searches and watchers do not reach. A name that the user did not choose gets a number if it is taken.
 */
export async function addWorktree(folder: string, name: string, isChosen: boolean): Promise<Worktree> {
  await mustRespond(folder);
  const prefix = await ask(folder, "rev-parse", "--show-prefix");
  if (!(await git(folder, ["rev-parse", "--verify", "--quiet", "HEAD"])).ok)
    throw refusal("That branch has no commit for a worktree to start from.", `Commit first, or ${WITHOUT}.`);
  if (/^(-|HEAD$|@$)/.test(name) || !(await git(folder, ["check-ref-format", `refs/heads/${name}`])).ok)
    throw refusal(`"${excerpt(name)}" cannot be the name of a branch.`, "Give a name such as fix-login.");

  const parent = `${await findMainCheckout(folder)}.worktrees`;
  await mustRespond(dirname(parent));
  const { branch, path } = await claimName(folder, parent, name, isChosen);

  async function discard() {
    removeTree(path);
    // With its folder gone, this only makes git forget it. The second --force is for one that git left locked.
    await git(folder, ["worktree", "remove", "--force", "--force", path]);
    await git(folder, ["branch", "-D", branch]);
    removeIfEmpty(parent);
  }

  async function furnish() {
    // A bare repository has no checkout to copy from.
    const top = await git(folder, ["rev-parse", "--show-toplevel"]);
    const source = top.ok ? top.stdout.slice(0, -1) : folder;
    const base = await ask(path, "rev-parse", "HEAD");
    const sourceBranch = (await ask(folder, "branch", "--show-current")) || undefined;
    const copied = await copyIncluded(await requireGit(), source, path);
    writeRecord(await ask(path, "rev-parse", "--absolute-git-dir"), { branch, base, sourceBranch, source, copied });
    return undefined;
  }

  const failure = (await checkOut(folder, path, branch)) ?? (await furnish().catch(messageOf));
  if (failure) {
    await discard();
    throw refusal(`The worktree could not be made: ${failure}.`, `Mend that, or ${WITHOUT}.`);
  }
  // A folder that git does not track is not in the worktree.
  const inner = resolve(path, prefix);
  return { branch, folder: existsSync(inner) ? inner : path, discard };
}

/** Checkout runs the repository's hooks and filters, such as git-lfs, which a login service's PATH would not find. */
const gitEnv = () => ({ PATH: searchPath(), LC_ALL: "C" });

export async function requireGit(): Promise<string> {
  const program = await findGit();
  if (!program) throw refusal("A worktree needs git, which is not installed.", "Install git, and try again.");
  return program;
}

export const git = async (folder: string, args: string[], timeoutMs = QUERY_MS) =>
  run(await requireGit(), ["-C", folder, ...args], { env: gitEnv(), timeoutMs });

/** What git prints, without the last line break. A path may hold others. */
async function ask(folder: string, ...args: string[]): Promise<string> {
  const outcome = await git(folder, args);
  if (outcome.ok) return outcome.stdout.replace(/\n$/, "");
  throw outcome.error.includes("not a git repository")
    ? refusal(`${excerpt(folder)} is not in a git repository.`, `Choose a folder that is, or ${WITHOUT}.`)
    : refusal(`No worktree was made: ${outcome.error}.`, `Mend that, or ${WITHOUT}.`);
}

async function findMainCheckout(folder: string): Promise<string> {
  const gitFolder = resolve(realPath(folder), await ask(folder, "rev-parse", "--git-common-dir"));
  // A submodule's is inside the outer repository's .git.
  if (gitFolder.includes("/.git/")) return ask(folder, "rev-parse", "--show-toplevel");
  return gitFolder.replace(/(\/\.bare|\/?\.git)$/, "");
}

/** One start at a time, so that two cannot take one name, and the one that fails discard the other's worktree. */
const inTurn = pLimit(1);

/** Makes the branch and its empty folder. */
const claimName = (folder: string, parent: string, name: string, isChosen: boolean) =>
  inTurn(async () => {
    const pathOf = (branch: string) => join(parent, branch.replaceAll("/", "-"));
    // A Mac's disk does not tell Fix from fix, and git cannot have both fix and fix/login.
    const branches = await ask(folder, "for-each-ref", "--format=%(refname:lstrip=2)/", "refs/heads");
    const isTaken = (branch: string) =>
      `\n${branches}`.toLowerCase().includes(`\n${branch.toLowerCase()}/`) || existsSync(pathOf(branch));

    if (isChosen && isTaken(name))
      throw refusal(`There is already a branch or a worktree named ${excerpt(name)}.`, "Give another name.");
    let branch = name;
    for (let number = 2; isTaken(branch); number++) branch = `${name}-${number}`;

    const path = pathOf(branch);
    await ask(folder, "branch", branch, "HEAD");
    // If this fails, so does the checkout, which says why.
    orUndefined(() => mkdirSync(path, { recursive: true }));
    return { branch, path };
  });

/** Resolves with the cause if it fails. Git gets a process group, so that its hooks end with it. */
async function checkOut(folder: string, path: string, branch: string): Promise<string | undefined> {
  const args = ["-C", folder, "worktree", "add", "--quiet", path, branch];
  const child = spawn(await requireGit(), args, {
    env: { ...process.env, ...gitEnv() },
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  endGroupOnExit(child);
  let lastWords = "";
  child.stderr.setEncoding("utf8").on("data", (chunk) => {
    lastWords = (lastWords + String(chunk)).slice(-300);
  });

  try {
    // A hook may leave a program running that keeps the output open, so its end is not awaited.
    await once(child, "exit", { signal: AbortSignal.timeout(CHECKOUT_MINUTES * 60_000) });
  } catch (error) {
    if (!child.pid) return messageOf(error);
    process.kill(-child.pid, "SIGKILL");
    return `the checkout took more than ${CHECKOUT_MINUTES} minutes`;
  }
  if (child.exitCode === 0) return undefined;
  return (
    excerpt(lastWords, 300).replace(/\.$/, "") || "git, or the repository's post-checkout hook, failed without a word"
  );
}

const refusal = (message: string, remedy: string) => new BeckonError("no-worktree", message, remedy);

async function mustRespond(folder: string): Promise<void> {
  if (await isResponsive(folder)) return;
  throw refusal(`${excerpt(folder)} does not respond.`, `Allow access if macOS asks, or ${WITHOUT}.`);
}

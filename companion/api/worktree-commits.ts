import type { Worktree } from "../../shared/work";
import type { Repository } from "../changes/repository";

/** How far back the other branches are searched for a squash merge. */
const SEARCHED_COMMITS = 300;

const RAW_CHANGE = /:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g;

const linesIn = (output: Buffer): string[] => output.toString().split("\n").slice(0, -1);

/** Compares HEAD with the other branches. A copy of its own branch on a remote is no merge, so it is not one of them. */
export async function readCommits(repository: Repository, base: string, branch?: string) {
  const { git } = repository;
  const refs = linesIn(await git(["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]));
  const others = refs.filter((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "") !== branch);
  const list = async (revisions: string[], ...options: string[]) =>
    linesIn(await git(["rev-list", ...options, "--stdin"], `${revisions.join("\n")}\n`));

  const listed = await list(["HEAD", ...others.map((ref) => `^${ref}`)], "--boundary");
  const ahead = listed.filter((line) => !line.startsWith("-")).length;
  const fork = listed.find((line) => line.startsWith("-"))?.slice(1);

  async function isMerged(): Promise<Worktree["isMerged"]> {
    if (!ahead) return linesIn(await git(["rev-parse", "HEAD"]))[0] !== base;
    return !!fork && hasSameWork(repository, fork, await list([...others, "^HEAD"], `--max-count=${SEARCHED_COMMITS}`));
  }
  return { ahead, isMerged: await isMerged() };
}

/** Whether these commits, as after a squash or a rebase, hold every file that HEAD has changed, byte for byte. */
async function hasSameWork({ git }: Repository, fork: string, commits: string[]): Promise<boolean> {
  async function versionsIn(args: string[], input?: string) {
    const raw = await git(["diff-tree", "-r", "-z", "--no-commit-id", "--ignore-submodules=none", ...args], input);
    return [...raw.toString("latin1").matchAll(RAW_CHANGE)].map((change) => change.slice(1).join(" "));
  }
  const own = await versionsIn([fork, "HEAD"]);
  const theirs = new Set(await versionsIn(["--stdin"], commits.map((id) => `${id}\n`).join("")));
  return own.length > 0 && own.every((version) => theirs.has(version));
}

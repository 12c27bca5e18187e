import type { Worktree } from "../../shared/work";
import type { Repository } from "../changes/repository";
import type { WorktreeRecord } from "./worktree-record";

/** How far back the merge targets are searched for a squash merge. */
const SEARCHED_COMMITS = 300;

const RAW_CHANGE = /:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g;

const linesIn = (output: Buffer): string[] => output.toString().split("\n").slice(0, -1);
const branchOf = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "");

/** Compares HEAD with the branches that its work is merged into. */
export async function readCommits(repository: Repository, { base, sourceBranch }: WorktreeRecord, branch?: string) {
  const { git } = repository;
  const targets = (await listTargets(repository, sourceBranch)).filter((ref) => branchOf(ref) !== branch);
  const list = async (revisions: string[], ...options: string[]) =>
    linesIn(await git(["rev-list", ...options, "--stdin"], `${revisions.join("\n")}\n`));

  const listed = await list(["HEAD", ...targets.map((ref) => `^${ref}`)], "--boundary");
  const ahead = listed.filter((line) => !line.startsWith("-")).length;
  const fork = listed.find((line) => line.startsWith("-"))?.slice(1);

  async function isMerged(): Promise<Worktree["isMerged"]> {
    if (!ahead) return linesIn(await git(["rev-parse", "HEAD"]))[0] !== base;
    return (
      !!fork && hasSameWork(repository, fork, await list([...targets, "^HEAD"], `--max-count=${SEARCHED_COMMITS}`))
    );
  }
  return { ahead, isMerged: await isMerged() };
}

/** The source's branch, the default branch and their upstreams. A push, or a branch made from the work, is no merge. */
async function listTargets({ git }: Repository, sourceBranch?: string): Promise<string[]> {
  const format = "--format=%(refname) %(upstream) %(symref)";
  const lines = linesIn(await git(["for-each-ref", format, "refs/heads", "refs/remotes"]));
  const refs = lines.map((line) => line.split(" ")).map(([ref = "", upstream, link]) => ({ ref, upstream, link }));
  const remoteDefaults = refs.flatMap(({ ref, link }) => (branchOf(ref) === "HEAD" && link) || []);
  const defaults = remoteDefaults.length ? remoteDefaults.map(branchOf) : ["main", "master"];
  const local = refs.filter(({ ref }) =>
    [sourceBranch, ...defaults].some((name) => name && ref === `refs/heads/${name}`),
  );
  const targets = new Set([...remoteDefaults, ...local.flatMap(({ ref, upstream }) => [ref, upstream])]);
  // An upstream may have been deleted.
  return refs.map(({ ref }) => ref).filter((ref) => targets.has(ref));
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

import { basename, delimiter, dirname, join, resolve } from "node:path";
import { excerpt } from "../../shared/text";
import type { Facts } from "../sessions/evidence";
import { readFolder } from "./folders";
import { findOnPath, findProgram, outputOf, searchPath } from "./run";

/** Reads git's own files: running `git` on a Mac without the developer tools opens an installer. */
const READ_GIT_FILES = /* sh */ `top=$1
until [ -e "$top/.git" ]; do [ -n "$top" ] || exit; top=\${top%/*}; done
git=$top/.git
if [ -f "$git" ]; then
  read -r _ link <"$git"
  case $link in /*) git=$link ;; *) git=$top/$link ;; esac
fi
read -r head <"$git/HEAD"
[ -f "$git/commondir" ] && read -r common <"$git/commondir"
printf '%s\\0' "$top/" "$git" "$head" "$common"`;

export interface CheckoutReading {
  checkout: NonNullable<Facts["checkout"]>;
  /** The file that git replaces when the branch changes. */
  headFile?: string;
  /** The system refused to let the folder be read. */
  isRefused: boolean;
}

/** Takes as long as the folder does to answer. */
export async function readCheckout(folder: string): Promise<CheckoutReading> {
  const { output, isRefused } = await readFolder(folder, READ_GIT_FILES);
  const [top, gitDir, head = "", commonDir = ""] = output.split("\0");
  if (!top || !gitDir) return { checkout: {}, isRefused };
  const name = excerpt(basename(top));
  const branch = branchOf(head);
  const checkout = commonDir
    ? { repository: excerpt(repositoryName(resolve(gitDir, commonDir.trim()))), worktree: name, branch }
    : { repository: name, branch };
  return { checkout, headFile: head ? join(gitDir, "HEAD") : undefined, isRefused };
}

/** `shop/.git` and `shop/.bare` are named by their folder, `shop.git` by itself. */
const repositoryName = (gitDir: string): string =>
  basename(gitDir).startsWith(".") ? basename(dirname(gitDir)) : basename(gitDir, ".git");

function branchOf(head: string): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
  // A repository in the reftable format keeps only this placeholder in HEAD.
  return branch && branch !== ".invalid" ? excerpt(branch) : undefined;
}

/** A git that is safe to run. A Mac's /usr/bin/git passes on to the developer tools, or opens their installer. */
export async function findGit(): Promise<string | undefined> {
  if (process.platform !== "darwin") return findProgram("git");
  const folders = searchPath().split(delimiter);
  const installed = findOnPath("git", folders.filter((folder) => resolve(folder) !== "/usr/bin").join(delimiter));
  if (installed) return installed;
  const developerTools = (await outputOf("xcode-select", ["--print-path"])).trim();
  return developerTools ? findOnPath("git", join(developerTools, "usr/bin")) : undefined;
}

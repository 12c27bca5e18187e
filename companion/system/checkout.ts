import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { excerpt } from "../../shared/text";
import type { Facts } from "../sessions/evidence";

type Checkout = NonNullable<Facts["checkout"]>;

const read = (file: string): Promise<string> =>
  readFile(file, "utf8").then(
    (text) => text.trim(),
    () => "",
  );

/** Reads git's own files: running `git` on a Mac without the developer tools opens an installer. */
export async function findCheckout(folder: string): Promise<Checkout> {
  const dotGit = join(folder, ".git");
  const found = await stat(dotGit).catch(() => undefined);
  if (!found) return dirname(folder) === folder ? {} : findCheckout(dirname(folder));

  const gitDir = found.isDirectory() ? dotGit : resolve(folder, (await read(dotGit)).replace(/^gitdir: /, ""));
  const [head, commonDir] = await Promise.all([read(join(gitDir, "HEAD")), read(join(gitDir, "commondir"))]);
  const name = excerpt(basename(folder));
  if (!commonDir) return { repository: name, branch: branchOf(head) };
  return { repository: excerpt(repositoryName(resolve(gitDir, commonDir))), worktree: name, branch: branchOf(head) };
}

/** `shop/.git` and `shop/.bare` are named by their folder, `shop.git` by itself. */
const repositoryName = (gitDir: string): string =>
  basename(gitDir).startsWith(".") ? basename(dirname(gitDir)) : basename(gitDir, ".git");

function branchOf(head: string): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
  // A repository in the reftable format keeps only this placeholder in HEAD.
  return branch && branch !== ".invalid" ? excerpt(branch) : undefined;
}

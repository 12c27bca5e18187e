import { homedir } from "node:os";
import { excerpt } from "../../shared/text";
import { isInSilentFolder, realFolder } from "../system/folders";
import { findGit, readCheckout } from "../system/git";
import { inTime, noDiff, silence } from "./child";
import { openRepository, openSubmodules, type Repository } from "./repository";

export interface Place {
  /** The top of the checkout, or else the folder itself. It has no links. */
  root: string;
  /** The checkout and its submodules. Empty where git cannot be used. */
  repositories: Repository[];
}

export async function findPlace(cwd: string): Promise<Place> {
  const folder = await realFolder(cwd);
  if (isInSilentFolder(folder)) throw silence(folder);
  const { checkout, isRefused } = await inTime(folder, readCheckout(folder));
  if (isRefused)
    throw noDiff(
      `Beckon may not read ${excerpt(folder)}.`,
      "Check its permissions, and on a Mac those under Privacy & Security.",
    );
  const program = checkout.repository && (await findGit());
  const repository = program && (await openRepository(program, folder));
  // To list the untracked files of a repository of dotfiles would raise macOS's prompt for each private folder.
  if (!repository || repository.top === homedir()) return { root: folder, repositories: [] };
  return { root: repository.top, repositories: [repository, ...(await openSubmodules(program, repository))] };
}

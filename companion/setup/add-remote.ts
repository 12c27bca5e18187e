import { BeckonError, codeOf, messageOf } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { excerpt, shellCommand } from "../../shared/text";
import { LOST, REFUSED } from "../remotes/failures";
import { openLink } from "../remotes/link";
import { NAME, readRemotes, type Remote } from "../remotes/list";
import { askedFor, followRemote } from "./remotes";

/** Follows a machine, but only once a link to it has worked. `prepare` can install Beckon there first. */
export async function tryAndFollow(
  paths: Paths,
  { name, command }: Pick<Remote, "name" | "command">,
  prepare?: (remote: Remote) => Promise<unknown>,
): Promise<string> {
  if (!NAME.test(name)) {
    const remedy = "Give a Host of your SSH config, or user@host. Set a port or a key in that config.";
    throw new BeckonError("usage", `"${excerpt(name, 80)}" is not a name for a machine.`, remedy);
  }
  readRemotes(paths.remotes);
  const remote = askedFor({ name, command });
  const trial = new AbortController();
  try {
    await prepare?.(remote);
    await openLink(remote, () => {}, trial.signal).finally(() => trial.abort());
  } catch (error) {
    if (codeOf(error) !== REFUSED && codeOf(error) !== LOST) throw error;
    const login = shellCommand(...(command ?? ["ssh", "-o", "BatchMode=yes", name, "true"]));
    const remedy = `It was not added. Make \`${login}\` work with no prompt, and add it again.`;
    throw new BeckonError(String(codeOf(error)), messageOf(error), remedy);
  }
  return followRemote(paths, remote);
}

import { BeckonError, codeOf, messageOf } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import type { RemoteStatus } from "../../shared/methods";
import { excerpt, shellCommand } from "../../shared/text";
import { DUPLICATE, LOST, REFUSED } from "../remotes/failures";
import { openLink } from "../remotes/link";
import { NAME, readRemotes, writeRemotes, type Remote } from "../remotes/list";
import { becomesTrue } from "../system/wait";
import { companionStatus } from "./companion-process";

const FOLLOW_MS = 35_000;

/** A machine's entry for remotes.json, with the current time and this process's SSH agent. */
export const askedFor = (remote: Pick<Remote, "name" | "command">): Remote => ({
  ...remote,
  agentSocket: process.env.SSH_AUTH_SOCK,
  askedAt: Date.now(),
});

export function findRemote(paths: Paths, name: string): Remote {
  const remote = readRemotes(paths.remotes).find((each) => each.name === name);
  if (remote) return remote;
  throw new BeckonError("no-remote", `No machine is named "${excerpt(name, 80)}".`, {
    action: { name: "list-remotes" },
  });
}

/** Takes a machine off the list, and puts any replacement on it. */
export const replaceRemote = (paths: Paths, name: string, ...replacement: Remote[]): void =>
  writeRemotes(paths.remotes, [...readRemotes(paths.remotes).filter((each) => each.name !== name), ...replacement]);

/** Hands a machine to the companion, and says what became of it. */
export async function followRemote(paths: Paths, remote: Remote): Promise<string> {
  const { name, askedAt } = remote;
  replaceRemote(paths, name, remote);
  if (!(await companionStatus(paths))) return `${name} will be followed once Beckon runs.`;
  const linkNow = async () =>
    (await companionStatus(paths))?.remotes.find((link) => link.name === name && link.askedAt === askedAt);
  await becomesTrue(() => linkNow().then((link) => !!(link?.connected || link?.problem)), FOLLOW_MS, 100);
  const link = await linkNow();
  if (link?.problem?.code === DUPLICATE) replaceRemote(paths, name);
  if (link?.problem) throw BeckonError.from(link.problem);
  return `${name}: ${describeLink(link ?? {})}`;
}

export function describeLink({ connected, sessions, release, problem }: Partial<RemoteStatus>): string {
  if (problem) return problem.message;
  return connected ? `connected to Beckon ${release}, ${sessions} session${sessions === 1 ? "" : "s"}` : "connecting";
}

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

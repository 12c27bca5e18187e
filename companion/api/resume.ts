import { resolve } from "node:path";
import { plainEnvironment } from "../../shared/environment";
import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { digestOf } from "../agents/kit/launch";
import type { Feed } from "../feed/feed";
import { resumeCommandOf, resumeNeedsOf } from "../sessions/resume";
import { tilde } from "../system/files";
import { isMissing } from "../system/folders";
import { readShellVariables } from "../system/shell";
import type { Handlers } from "./handlers";
import { noSession } from "./lookup";

/** Another machine resumes a session over SSH, whose shell inherits nothing of this companion's. */
export const resumeMethods = (feed: Feed): Handlers<"checkResume"> => ({
  checkResume: ({ session }) => checkResume(feed, session, plainEnvironment()).then(() => ({})),
});

/**
 * A new window closes on a command that fails, and one that works might reach another account. So both are ruled out.
 * `inherited` is what that window's shell would start with.
 */
export async function checkResume({ ledger, clock }: Feed, id: string, inherited: NodeJS.ProcessEnv): Promise<void> {
  const facts = ledger.get(id)?.facts;
  const found = facts
    ? { resumeCommand: resumeCommandOf(facts), needs: resumeNeedsOf(facts) }
    : ledger.storedEnded(clock.now()).find((each) => each.id === id);
  if (!found?.needs) throw noSession(id);
  const { folder, paths, digests, withheld } = found.needs;
  const refusal = (message: string, remedy: string) => new BeckonError("no-resume", message, remedy);
  const byHand = (how: string) => `Resume it yourself, ${how}: ${found.resumeCommand}`;

  if (folder && (await isMissing(folder)))
    throw refusal(
      `Its folder, ${excerpt(tilde(folder))}, is gone.`,
      "Make that folder or worktree again, then resume it.",
    );
  for (const path of paths.map((each) => resolve(folder ?? "/", each)))
    if (await isMissing(path))
      throw refusal(`It ran with ${excerpt(tilde(path))}, which is not there.`, byHand("with that put right"));
  if (withheld.length)
    throw refusal(
      `It ran with ${withheld.join(" and ")}, whose value Beckon does not save.`,
      byHand("with that filled in"),
    );

  const names = Object.keys(digests);
  const shell = names.length ? await readShellVariables(inherited) : {};
  const other = names.find((name) => digestOf(shell[name] ?? "") !== digests[name]);
  if (other)
    throw refusal(`It ran with a value of ${other} that a new terminal would not have.`, byHand("where that is set"));
}

import { remoteJumpTarget } from "../remotes/jump-target";
import type { Remotes } from "../remotes/remotes";
import { resumeCommandOf } from "../sessions/resume";
import type { Session } from "../sessions/session";
import type { JumpTarget, Terminals } from "../terminals/terminals";
import type { Feed, RowList } from "./feed";

/** A list of sessions, with each session's machine and how to jump to it. */
export interface SessionDirectory extends RowList, Pick<Remotes, "originOf" | "mayReturn"> {
  /** `overSsh` is given by another machine, and lists the ports of its connections to this one. */
  jumpTarget(id: string, overSsh?: number[]): JumpTarget;
}

/** `own` has this machine's sessions alone, and `all` also those of the machines that it follows. */
export function createDirectories(
  feed: Feed,
  remotes: Remotes,
  terminals: Terminals,
  reveal: (session: Session) => Promise<void>,
) {
  const own: SessionDirectory = {
    ...feed.own,
    originOf: () => undefined,
    mayReturn: () => false,
    jumpTarget(id, overSsh) {
      const session = feed.ledger.get(id);
      const resumeCommand = session && resumeCommandOf(session.facts);
      return terminals.jumpTarget({
        ...session?.facts,
        resumeCommand,
        overSsh,
        reveal: session && (() => reveal(session)),
      });
    },
  };
  const all: SessionDirectory = {
    ...feed.all,
    originOf: remotes.originOf,
    mayReturn: remotes.mayReturn,
    jumpTarget(id, overSsh) {
      const origin = remotes.originOf(id);
      return origin ? remoteJumpTarget(origin.machine, origin.id, terminals) : own.jumpTarget(id, overSsh);
    },
  };
  return { own, all };
}

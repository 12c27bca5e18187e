import type { Ended, Row } from "../../shared/protocol";
import { folderName } from "../../shared/text";
import { judge } from "./judge";
import { resumeNeedsOf, type ResumeNeeds } from "./resume";
import type { Session } from "./session";

export const MAX_ENDED = 20;
const KEPT_MS = 24 * 60 * 60_000;

/** An ended session as the state file has it, which is without its title. */
export type StoredEnded = Omit<Ended, "title"> & { needs?: ResumeNeeds };

/** The agents' sessions that have left the list in the last day, newest first. */
export function createEndedList(stored: StoredEnded[]) {
  let list = stored.map(({ needs, ...each }) => ({
    ended: { ...each, title: folderName(each.cwd) ?? each.agent },
    needs: needs ?? resumeNeedsOf(each),
  }));
  const recent = (now: number) => list.filter(({ ended }) => now - ended.endedAt < KEPT_MS);

  function forget(id: string) {
    list = list.filter(({ ended }) => ended.id !== id);
  }

  return {
    forget,
    all: (now: number): Ended[] => recent(now).map(({ ended }) => ended),
    stored: (now: number): StoredEnded[] => recent(now).map(({ ended, needs }) => ({ ...ended, needs })),

    add(session: Session, { id, agent, title, cwd, branch, unseen, resumeCommand }: Row, at: number, isAbrupt = false) {
      // A script's row has no conversation to go back to, and nor has a session that was never prompted.
      if (!resumeCommand || (session.facts.startedEmpty && !session.turn)) return;
      const how = isAbrupt && judge(session, at).standing.state !== "idle" ? "died" : "exited";
      const ended = { id, agent, title, cwd, branch, unseen, resumeCommand, endedAt: at, how };
      forget(id);
      list = [{ ended, needs: resumeNeedsOf(session.facts) }, ...list.slice(0, MAX_ENDED - 1)];
    },
  };
}

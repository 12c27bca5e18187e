import type { Ended, Row } from "../../shared/protocol";
import { folderName } from "../../shared/text";
import { judge } from "./judge";
import { resumeNeedsOf, type ResumeNeeds } from "./resume";
import type { Session } from "./session";

export const MAX_ENDED = 20;
const KEPT_MS = 24 * 60 * 60_000;

/** An ended session as the state file has it, which is without its title. */
export type StoredEnded = Omit<Ended, "title"> & { needs?: ResumeNeeds; transcript?: string };

/** The last exchanges of a session, which are kept in memory alone. */
export type LastWords = Pick<Session, "turn" | "earlier">;

interface Entry {
  ended: Ended;
  needs: ResumeNeeds;
  transcript?: string;
  words?: LastWords;
}

/** The agents' sessions that have left the list in the last day, newest first. */
export function createEndedList(stored: StoredEnded[]) {
  let list: Entry[] = stored.map(({ needs, transcript, ...each }) => ({
    ended: { ...each, title: folderName(each.cwd) ?? each.agent, dropped: undefined },
    needs: needs ?? resumeNeedsOf(each),
    transcript,
  }));
  const recent = (now: number) => list.filter(({ ended }) => now - ended.endedAt < KEPT_MS);

  function forget(id: string) {
    list = list.filter(({ ended }) => ended.id !== id);
  }

  return {
    forget,
    all: (now: number): Ended[] => recent(now).map(({ ended }) => ended),
    stored: (now: number): StoredEnded[] =>
      recent(now).map(({ ended, needs, transcript }) => ({ ...ended, needs, transcript })),
    lastWords: (id: string) => list.find(({ ended }) => ended.id === id)?.words,

    amend(id: string, change: Partial<Ended>) {
      list = list.map((each) => (each.ended.id === id ? { ...each, ended: { ...each.ended, ...change } } : each));
    },

    add(session: Session, row: Row, at: number, isAbrupt = false) {
      const { id, agent, agentLabel, title, cwd, repository, worktree, branch, changes, muted, resumeCommand } = row;
      const { facts, turn, earlier } = session;
      // A script's row has no conversation to go back to, and nor has a session that was never prompted.
      if (!resumeCommand || (facts.startedEmpty && !turn)) return;
      const how = isAbrupt && judge(session, at).standing.state !== "idle" ? "died" : "exited";
      const unseen = how === "died" ? !muted : row.unseen;
      const place = { cwd, repository, worktree, branch };
      const left = { changes, dropped: row.dropped, unseen };
      const ended = { id, agent, agentLabel, title, ...place, ...left, resumeCommand, endedAt: at, how };
      const entry = { ended, needs: resumeNeedsOf(facts), transcript: facts.transcript, words: { turn, earlier } };
      forget(id);
      list = [entry, ...list.slice(0, MAX_ENDED - 1)];
    },
  };
}

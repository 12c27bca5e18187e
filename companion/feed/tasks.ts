import type { ToolNews } from "../agents/runtime/source";
import { createChanges, type Changes } from "../changes/changes";
import { isInTurn, taskOf, type Session } from "../sessions/session";
import type { Log } from "../system/log";
import type { Feed } from "./feed";

interface Followed {
  task: number | undefined;
  hasEnded?: boolean;
}

/** Tells `changes/` where each session's tasks begin and end, and of their tools, and puts its figures on the rows. */
export function followTasks(feed: Feed, onTool: (listener: (news: ToolNews) => void) => void, log: Log): Changes {
  const { ledger, clock } = feed;
  const watchedFrom = clock.now();
  const followed = new Map<string, Followed>();
  const changes = createChanges({
    log,
    onFigures(id, figures) {
      if (ledger.get(id)) feed.annotate(id, { changes: figures });
      else feed.amendEnded(id, { changes: figures });
    },
  });

  /** The agent's own turn after a rest adds to no diff until it edits, so that it does not take the last one away. */
  function beginIfNew(session: Session, isEditing = false) {
    const { id, facts, turn } = session;
    const task = taskOf(session);
    // A script's work is not an agent's.
    if (!facts.cwd || !facts.abilities || !task || !isInTurn(session)) return;
    const known = followed.get(id);
    const hasBegun = known?.task === task;
    if (hasBegun && !(known.hasEnded && isEditing)) return;
    if (turn?.tick && !isEditing) return;
    followed.set(id, { task });
    // The start is unknown for a turn from the state file, one whose prompt was missed, and one that only seemed to end.
    if (turn?.isTimed && task >= watchedFrom && !hasBegun) changes.taskStarted(id, facts.cwd, task);
    else changes.taskFound(id, facts.cwd);
  }

  function end(id: string) {
    const known = followed.get(id);
    if (!known || known.hasEnded) return;
    known.hasEnded = true;
    changes.taskEnded(id);
  }

  /** An ended session keeps its diff for as long as it is listed. */
  function forgetUnlisted() {
    const ended = ledger.ended(clock.now()).map(({ id }) => id);
    for (const id of followed.keys()) {
      if (ledger.get(id) || ended.includes(id)) continue;
      followed.delete(id);
      changes.forget(id);
    }
  }

  onTool(({ session: id, tool, ok }) => {
    const session = ledger.get(id);
    if (session) beginIfNew(session, tool.kind === "edit");
    if (ok === undefined) changes.toolStarted(id, tool);
    else changes.toolEnded(id, tool, ok);
  });

  feed.subscribe(({ local, touched }) => {
    for (const id of touched) {
      const session = ledger.get(id);
      if (session) beginIfNew(session);
    }
    for (const { session, row } of local) {
      const isAtRest = row?.state === "idle" && row.reason !== "suspended" && !session.subagentsAtWork;
      if (!row || isAtRest) end(session.id);
    }
    if (local.some(({ row }) => !row)) forgetUnlisted();
  });
  return changes;
}

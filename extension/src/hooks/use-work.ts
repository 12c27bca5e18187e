import { usePromise } from "@raycast/utils";
import type { Ended, Row } from "../../../shared/protocol";
import type { Diff, Message, Worktree } from "../../../shared/work";
import { ask } from "../lib/companion";
import { isLive } from "../lib/filter";
import { describeFailure } from "../lib/remedies";

/** What a row has only figures of. A part is missing until it has come, or if it cannot be had. */
export interface Work {
  /** Without its patches. */
  diff?: Diff;
  worktree?: Worktree;
  outbox?: Message[];
  /** Why an ended session of this machine would not come back as it was. */
  cannotResume?: string;
}

/** `refresh` is for a change that the row does not show. */
export type LiveWork = Work & { refresh(): void };

/** Each part comes by itself, so that a slow folder holds up nothing else. */
export function useWork(session: Row | Ended, isShown: boolean): LiveWork {
  const { id, changes } = session;
  const row = isLive(session) ? session : undefined;
  const restsSince = row?.state === "idle" ? row.since : undefined;
  const hasOutbox = !row || !!row.pending || !!row.dropped;

  const diff = usePart(() => ask("diff", { session: id, brief: true }), [changes, restsSince], isShown);
  const worktree = usePart(
    async () => (await ask("worktree", { session: id })).worktree,
    [changes, restsSince, !row],
    isShown && !!session.worktree,
  );
  const outbox = usePart(
    async () => (await ask(row ? "show" : "showEnded", { session: id })).outbox,
    [row?.pending, row?.dropped],
    isShown && hasOutbox,
  );

  const cannotResume = usePart(
    () => ask("checkResume", { session: id }).then(() => undefined, describeFailure),
    [],
    isShown && !row && !session.host && !!session.resumeCommand,
  );

  function refresh() {
    for (const part of [worktree, outbox, cannotResume]) part.refresh();
  }
  return { diff: diff.data, worktree: worktree.data, outbox: outbox.data, cannotResume: cannotResume.data, refresh };
}

/** Fetches while `isWanted`, and again whenever something in `version` changes. */
function usePart<T>(fetch: () => Promise<T>, version: unknown[], isWanted: boolean) {
  const fetchAt: (version: unknown[]) => Promise<T> = () => fetch();
  const { data, revalidate } = usePromise(fetchAt, [version], { execute: isWanted, onError() {} });
  return { data: isWanted ? (data as T | undefined) : undefined, refresh: () => isWanted && void revalidate() };
}

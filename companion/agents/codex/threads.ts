import type { Claim, Evidence } from "../legacy";
import type { Sessions } from "../../sessions/ledger";
import { about } from "../legacy";
import { isForm } from "./forms";
import { factsOf, isBusy, newThread, testimonyOf, type Thread } from "./thread";

/** A thread that has no row and is not in the daemon is dropped after this much silence. */
const FORGET_MS = 120_000;

export interface Options {
  sessions: Sessions;
  listHeadless(): boolean;
  usualHome: string;
}

/** Holds the threads, decides which of them have a row, and tells the core of each change once. */
export function createThreads({ sessions, listHeadless, usualHome }: Options) {
  const threads = new Map<string, Thread>();

  for (const { facts, heardAt, turn, requests } of sessions.all()) {
    if (facts.agent !== "codex") continue;
    const { agentSessionId: id, process, terminal, cwd } = facts;
    const isOwn = process && terminal?.process?.pid === process.pid;
    const own = isOwn ? { owner: process.pid, terminal } : {};
    const usesMcp = requests.some(isForm);
    const state = { usesMcp, prompted: true, working: turn && !turn.end, reported: {} };
    threads.set(id, { ...newThread(id, heardAt), ...state, ...own, process, cwd, tui: terminal?.process });
  }

  /** False once the core has ended the thread's session, which it does by itself when the process exits. */
  const isCurrent = (thread: Thread) => !thread.reported || !!sessions.get(thread.row);

  function isListed(thread: Thread, shownAs: Thread, claims: Claim[]): boolean {
    if (!thread.prompted || thread.origin === "helper" || (thread.origin === "exec" && !listHeadless())) return false;
    const opened = claims.flatMap((claim) => (claim.type === "request-opened" ? [claim.request] : []));
    const isAsking = [...opened, ...(sessions.get(thread.row)?.requests ?? [])].some(({ unwitnessed }) => !unwitnessed);
    // A thread found on connecting may be abandoned, so it gets no row before the first poll of the terminals.
    const isWanted =
      shownAs.abandoned === undefined ? thread.reported || claims.length || thread.origin : !shownAs.abandoned;
    return isBusy(thread) || isAsking || !!isWanted;
  }

  return {
    all: () => [...threads.values()].filter(isCurrent),
    find: (id: string) => threads.get(id),

    enter(id: string, at: number): Thread {
      const known = threads.get(id);
      const thread = known && isCurrent(known) ? known : newThread(id, at);
      threads.set(id, thread);
      return Object.assign(thread, { heardAt: at });
    },

    end(id: string, source: string, at: number): Evidence[] {
      const thread = threads.get(id);
      threads.delete(id);
      return thread ? about(thread.row, [{ type: "ended" }], source, at) : [];
    },

    prune(now: number) {
      for (const [id, thread] of threads) {
        if (!isCurrent(thread) || (!thread.reported && !thread.status && now - thread.heardAt > FORGET_MS))
          threads.delete(id);
      }
    },

    /** The evidence to report: the thread's facts if they changed, the claims, and its testimony if that changed. */
    publish(thread: Thread, claims: Claim[], source: string, at: number): Evidence[] {
      const shownAs = (thread.sideOf ? threads.get(thread.sideOf) : undefined) ?? thread;
      const { row, reported } = thread;
      if (!isListed(thread, shownAs, claims)) {
        thread.reported = undefined;
        return reported ? about(row, [{ type: "ended" }], source, at) : [];
      }
      const [facts, testimony] = [factsOf(thread, shownAs, usualHome), testimonyOf(thread)];
      thread.reported = { facts: JSON.stringify(facts), testimony: JSON.stringify(testimony) };
      const seen: Claim[] = thread.reported.facts === reported?.facts ? [] : [{ type: "seen", facts }];
      const change: Claim = testimony ? { type: "status", testimony } : { type: "status" };
      const witness = thread.reported.testimony === reported?.testimony ? [] : [change];
      // A poll's results are backdated, and the core drops testimony older than its latest. This testimony is
      // sent only once, so raise its time.
      const testifiedAt = Math.max(at, sessions.get(row)?.witness?.at ?? 0);
      return [
        ...about(row, [...seen, ...claims], source, at),
        ...about(row, witness, thread.status ? "daemon" : "terminal title", testifiedAt),
      ];
    },
  };
}

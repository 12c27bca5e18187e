import { backoff, keepConnected } from "../../shared/backoff";
import { toProblem } from "../../shared/errors";
import type { Ask, RemoteStatus } from "../../shared/methods";
import type { Problem } from "../../shared/protocol";
import type { ListedSession } from "../sessions/session";
import { duplicate, lostLink, REFUSED, refusedLogin } from "./failures";
import { openLink, type Link } from "./link";
import type { Remote } from "./list";
import { disconnect, mirror, mirrorEnded, type Mirrored } from "./mirror";

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 60_000;

interface Options {
  /** The rows from before this machine's entry in remotes.json changed. */
  rows?: Map<string, Mirrored>;
  /** The login was refused, and the user has not retried since. */
  isRefused: boolean;
  /** The name under which the companion with this id is already followed, if it is. */
  twinOf(id: string): string | undefined;
  onChange(changes: ListedSession[]): void;
  onProblem(problem?: Problem): void;
}

/** Keeps a link to one machine, and its rows, until it is stopped. */
export function followMachine(remote: Remote, { rows = new Map(), isRefused, twinOf, onChange, onProblem }: Options) {
  const stopping = new AbortController();
  const { signal } = stopping;
  let link: Link | undefined;
  let problem: Problem | undefined;
  let hasConnected = false;

  function show(next: Map<string, Mirrored>) {
    const gone = [...rows].flatMap(([id, { session }]) => (next.has(id) ? [] : [{ session }]));
    const isNews = ({ row }: Mirrored) => JSON.stringify(row) !== JSON.stringify(rows.get(row.id)?.row);
    const changed = [...next.values()].filter(isNews);
    rows = next;
    onChange([...gone, ...changed]);
  }

  const refresh = () => link && !signal.aborted && show(mirror(remote, link.rows, link.clockOffset, rows));

  const doubt = () => show(new Map([...rows].map(([id, each]) => [id, disconnect(each, Date.now())])));

  /** Returns the delay before the next attempt. */
  function lose(reason: unknown, failures = 1): number | undefined {
    link = undefined;
    problem = toProblem(reason);
    onProblem(problem);
    doubt();
    // Repeated failed logins get an address banned, or an account locked.
    return problem.code === REFUSED ? undefined : backoff(failures, FIRST_RETRY_MS, LAST_RETRY_MS);
  }

  async function holdLink(): Promise<never> {
    const opened = await openLink(remote, refresh, signal);
    const twin = twinOf(opened.id);
    if (twin) opened.close(duplicate(remote.name, twin));
    else {
      link = opened;
      problem = undefined;
      hasConnected = true;
      onProblem();
      refresh();
    }
    throw await opened.closed;
  }

  function start() {
    if (isRefused) {
      lose(refusedLogin(remote.name));
      return;
    }
    doubt();
    void keepConnected(holdLink, lose, signal);
  }

  const request: Ask = async (method, params) => {
    if (link) return link.request(method, params);
    throw lostLink(remote.name, "it is not connected");
  };

  return {
    remote,
    start,
    request,
    id: () => link?.id,
    keepsPorts: async () => !!(await link?.keepsPorts()),
    rows: () => rows,
    ended: () => (link ? mirrorEnded(remote, link.ended, link.clockOffset) : []),
    /** False until the first connection. Until then, a session that `rows` lacks may still exist. */
    hasConnected: () => hasConnected,
    stop: () => stopping.abort(),
    status: (): RemoteStatus => ({
      name: remote.name,
      askedAt: remote.askedAt,
      connected: !!link,
      release: link?.release,
      sessions: rows.size,
      problem,
    }),
  };
}

export type RemoteMachine = ReturnType<typeof followMachine>;

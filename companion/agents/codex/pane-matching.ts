// Which TUI shows a thread. The daemon names the TUI that opened a thread last, by a port. A thread keeps that port when
// it is left, so of a TUI's threads it shows the one that was opened or prompted last.
import type { ProcessId } from "../../sessions/evidence";
import type { Program } from "./programs";
import { idIn, shows as showsOne, withoutActivity } from "./title";

/** A title changes a moment before or after the thread that it names. */
const TITLE_LAG_MS = 700;
const LOADING_MS = 3000;
/** The daemon unloads a thread a minute after the last TUI has left it. */
const UNLOAD_MS = 70_000;

export type Tui = Program & { title?: string };

/** A thread, as far as finding its TUI goes. */
export interface ThreadPlacement {
  id: string;
  home?: string;
  name?: string;
  preview?: string;
  /** Its TUI, by the daemon's `port`, or by the pid of the `owner` that runs the thread itself. */
  port?: number;
  owner?: number;
  /** When Beckon last saw the thread being opened or prompted, which proves that some TUI showed it then. */
  claimedAt?: number;
  /** When it was last seen at work. A TUI can go back to a thread that is at work with no word from the daemon. */
  busyAt?: number;
  /** When some TUI last went to another TUI's thread. The daemon does not say which, so it may have been this one's. */
  doubtedAt?: number;
  /** The thread's `/side` conversations, any of which its TUI may be showing instead. */
  sides?: ThreadPlacement[];

  tui?: ProcessId;
  rematchedAt?: number;
  /** The title of `tui` has named the thread, so a title that does not means that the TUI has moved on. */
  titled?: boolean;
  /** Its TUI has left it since it was last opened. */
  isLeft?: boolean;
  /** With a `tui`: that TUI may be showing another thread. */
  mayBeCovered?: boolean;
  /** With no `tui`: `unsure` if some TUI may show the thread, `abandoned` if none does. */
  unsure?: boolean;
  abandoned?: boolean;
}

/** Notes that some TUI has just opened or prompted the thread. */
export function claim(thread: ThreadPlacement, at: number): void {
  if (thread.isLeft) thread.rematchedAt = at;
  Object.assign(thread, { claimedAt: at, isLeft: false, abandoned: false });
}

const shows = (title: string | undefined, thread: ThreadPlacement) =>
  [thread, ...(thread.sides ?? [])].some((each) => showsOne(title, each));

/** The TUI's title, if it describes this thread. Not while the TUI loads a thread, when the title always spins. */
export function titleOf(thread: ThreadPlacement, { title }: Tui, now: number): string | undefined {
  const isLoading = now - (thread.rematchedAt ?? 0) < LOADING_MS;
  const isOwn = thread.sides?.length
    ? idIn(title) && showsOne(title, thread)
    : !thread.titled || showsOne(title, thread);
  return title && !isLoading && isOwn ? title : undefined;
}

/** Whether a thread that was opened later is, or may yet turn out to be, in the same TUI. */
export const mayBeDisplaced = (thread: ThreadPlacement, all: ThreadPlacement[]): boolean =>
  all
    .filter(({ home, port }) => home === thread.home && (!port || port === thread.port))
    .some(({ claimedAt = 0 }) => claimedAt > (thread.claimedAt ?? 0));

function isIn(tui: Tui, { owner, port, tui: known }: ThreadPlacement): boolean {
  if (owner) return owner === tui.pid;
  // With no word from the daemon, as when it has died, a thread stays where it was.
  return port ? !!tui.ports?.includes(port) : known?.pid === tui.pid && (known.start ?? tui.start) === tui.start;
}

const sharesDaemon = ({ standalone, home }: Tui, thread: ThreadPlacement) =>
  !standalone && !thread.owner && (!home || !thread.home || home === thread.home);

/** Of one TUI's threads, the one that it shows, and the others that it may show instead. */
function choose(threads: ThreadPlacement[]): { front?: ThreadPlacement; rivals: ThreadPlacement[] } {
  const [latest, ...earlier] = threads.toSorted((a, b) => (b.claimedAt ?? 0) - (a.claimedAt ?? 0));
  const since = latest?.claimedAt;
  if (since) return { front: latest, rivals: earlier.filter(({ busyAt = 0 }) => busyAt > since) };
  // All were opened before the companion started.
  const front = earlier.length ? threads.find(({ tui }) => tui) : latest;
  return { front, rivals: threads.filter((each) => each !== front) };
}

/** Returns a function that brings each thread's `tui` up to date. */
export function createPaneMatcher() {
  let labels = new Map<number, { label: string; since: number }>();

  /** In tmux, a title tells of a move that nothing else does, such as `/new` without the daemon. */
  function hasMovedOn({ pid, title }: Tui, thread: ThreadPlacement, now: number): boolean {
    if (thread.tui?.pid !== pid || title === undefined || shows(title, thread)) return false;
    // A side conversation has no name at first.
    const isTelling = idIn(title) ?? (thread.titled && !thread.sides?.length);
    const changedAt = Math.max(labels.get(pid)?.since ?? now, thread.claimedAt ?? 0);
    return !!isTelling && now - changedAt >= TITLE_LAG_MS;
  }

  return function matchPanes(threads: ThreadPlacement[], tuis: Tui[], now: number): void {
    labels = new Map(
      tuis.map(({ pid, title = "" }) => {
        const last = labels.get(pid);
        const label = withoutActivity(title);
        return [pid, last?.label === label ? last : { label, since: now }];
      }),
    );

    for (const thread of threads) thread.isLeft ||= !!thread.tui && !tuis.some(({ pid }) => pid === thread.tui?.pid);

    const unplaced = tuis.filter((tui) => !threads.some((thread) => thread.port && isIn(tui, thread)));
    /** A daemon that names no port leaves no doubt if it has only one TUI. */
    const isOnlyPlace = (tui: Tui, thread: ThreadPlacement) =>
      !thread.port && unplaced.includes(tui) && tuis.every((each) => sharesDaemon(each, thread) === (each === tui));

    const shownBy = new Map<ThreadPlacement, Tui>();
    const inDoubt = new Set<ThreadPlacement>();
    for (const tui of tuis) {
      const own = threads.filter((thread) => !thread.isLeft && (isIn(tui, thread) || isOnlyPlace(tui, thread)));
      const { front, rivals } = choose(own.filter((thread) => !hasMovedOn(tui, thread, now)));
      if (front) shownBy.set(front, tui);
      if (front && rivals.length) inDoubt.add(front);
      for (const rival of rivals) inDoubt.add(rival);
      for (const thread of own) thread.isLeft = thread !== front && !rivals.includes(thread);
    }

    // A second TUI on a thread does not change its port, and goes on showing it when the first has gone.
    for (const tui of unplaced) {
      const resumed = threads.find((thread) => thread.id === tui.resumes && !shownBy.has(thread));
      if (resumed && sharesDaemon(tui, resumed)) shownBy.set(resumed, tui);
    }

    const portless = threads.filter(
      (thread) => thread.home && !(thread.port || thread.owner || thread.isLeft || shownBy.has(thread)),
    );
    for (const thread of threads) {
      const tui = shownBy.get(thread);
      const { doubtedAt = -Infinity, claimedAt = 0 } = thread;
      thread.tui = tui && { pid: tui.pid, start: tui.start };
      thread.titled = !!tui && (thread.titled || shows(tui.title, thread));
      const isDoubted = doubtedAt > claimedAt && now - doubtedAt < UNLOAD_MS;
      thread.mayBeCovered = inDoubt.has(thread) || isDoubted || mayBeDisplaced(thread, portless);
      const mayBeElsewhere =
        !thread.isLeft && (thread.port ? unplaced : tuis).some((each) => sharesDaemon(each, thread));
      thread.unsure = !tui && (inDoubt.has(thread) || mayBeElsewhere);
      // If no TUI was found at all, the process search may have failed, so a thread that never had one stays.
      thread.abandoned = !tui && !thread.unsure && (!!thread.isLeft || tuis.length > 0);
    }
  };
}

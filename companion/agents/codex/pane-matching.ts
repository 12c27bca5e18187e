// Which TUI shows a thread. The daemon names the TUI that opened a thread last, by a port. A thread keeps that port when
// it is left, so of a TUI's threads it shows the one that was opened or prompted last.
import type { Placement } from "./placement";
import type { Program } from "./programs";
import { idIn, shows, withoutActivity, type Named } from "./title";

/** A title changes a moment before or after the thread that it names. */
const TITLE_LAG_MS = 700;

export type Tui = Program & { title?: string };

/** A thread, as far as finding its TUI goes. */
export interface Candidate extends Named {
  home?: string;
  /** The pid of the TUI that runs the thread itself, with no daemon. */
  owner?: number;
  /** Its `/side` conversations, any of which its TUI may be showing instead. */
  sides: Named[];
  placement: Placement;
}

const showsItOrASide = (title: string | undefined, thread: Candidate) =>
  [thread, ...thread.sides].some((each) => shows(title, each));

/** The TUI's title, if it describes this thread. */
export function titleOf(thread: Candidate, { title }: Tui, now: number): string | undefined {
  const { sides, placement } = thread;
  const isOwn = sides.length ? idIn(title) && shows(title, thread) : !placement.isTitled || shows(title, thread);
  return title && isOwn && !placement.isLoading(now) ? title : undefined;
}

/** Whether a thread that was opened later is, or may yet turn out to be, in the same TUI. */
export const mayBeDisplaced = ({ home, placement: own }: Candidate, all: Candidate[]): boolean =>
  all
    .filter((other) => other.home === home)
    .some(({ placement: { port, claimedAt } }) => (!port || port === own.port) && claimedAt > own.claimedAt);

function isIn(tui: Tui, { owner, placement: { port, tui: known } }: Candidate): boolean {
  if (owner) return owner === tui.pid;
  // With no word from the daemon, as when it has died, a thread stays where it was.
  return port ? !!tui.ports?.includes(port) : known?.pid === tui.pid && (known.start ?? tui.start) === tui.start;
}

const sharesDaemon = ({ standalone, home }: Tui, thread: Candidate) =>
  !standalone && !thread.owner && (!home || !thread.home || home === thread.home);

/** Of one TUI's threads, the one that it shows, and the others that it may show instead. */
function choose(threads: Candidate[]): { front?: Candidate; rivals: Candidate[] } {
  const [latest, ...earlier] = threads.toSorted((a, b) => b.placement.claimedAt - a.placement.claimedAt);
  const since = latest?.placement.claimedAt;
  if (since) return { front: latest, rivals: earlier.filter(({ placement }) => placement.busyAt > since) };
  // All were opened before the companion started.
  const front = earlier.length ? threads.find(({ placement }) => placement.tui) : latest;
  return { front, rivals: threads.filter((each) => each !== front) };
}

/** Returns a function that brings each thread's placement up to date. */
export function createPaneMatcher() {
  let labels = new Map<number, { label: string; since: number }>();

  function labelOf({ pid, title = "" }: Tui, now: number) {
    const last = labels.get(pid);
    const label = withoutActivity(title);
    return last?.label === label ? last : { label, since: now };
  }

  /** In tmux, a title tells of a move that nothing else does, such as `/new` without the daemon. */
  function hasMovedOn({ pid, title }: Tui, thread: Candidate, now: number): boolean {
    const { tui, isTitled, claimedAt } = thread.placement;
    if (tui?.pid !== pid || title === undefined || showsItOrASide(title, thread)) return false;
    // A side conversation has no name at first.
    const isTelling = idIn(title) ?? (isTitled && !thread.sides.length);
    const changedAt = Math.max(labels.get(pid)?.since ?? now, claimedAt);
    return !!isTelling && now - changedAt >= TITLE_LAG_MS;
  }

  return function matchPanes(threads: Candidate[], tuis: Tui[], now: number): void {
    labels = new Map(tuis.map((tui) => [tui.pid, labelOf(tui, now)]));
    for (const { placement } of threads)
      if (placement.tui && !tuis.some(({ pid }) => pid === placement.tui?.pid)) placement.leave();

    const unplaced = tuis.filter((tui) => !threads.some((thread) => thread.placement.port && isIn(tui, thread)));
    /** A daemon that names no port leaves no doubt if it has only one TUI. */
    const isOnlyPlace = (tui: Tui, thread: Candidate) =>
      !thread.placement.port &&
      unplaced.includes(tui) &&
      tuis.every((each) => sharesDaemon(each, thread) === (each === tui));

    const shownBy = new Map<Candidate, Tui>();
    const inDoubt = new Set<Candidate>();
    for (const tui of tuis) {
      const own = threads.filter((each) => !each.placement.isLeft && (isIn(tui, each) || isOnlyPlace(tui, each)));
      const { front, rivals } = choose(own.filter((thread) => !hasMovedOn(tui, thread, now)));
      if (front) shownBy.set(front, tui);
      if (front && rivals.length) inDoubt.add(front);
      for (const rival of rivals) inDoubt.add(rival);
      for (const thread of own) if (thread !== front && !rivals.includes(thread)) thread.placement.leave();
    }

    // A second TUI on a thread does not change its port, and goes on showing it when the first has gone.
    for (const tui of unplaced) {
      const resumed = threads.find((each) => each.id === tui.resumes && !shownBy.has(each) && sharesDaemon(tui, each));
      if (resumed) shownBy.set(resumed, tui);
    }

    const portless = threads
      .filter(({ home, owner, placement }) => home && !owner && !placement.port && !placement.isLeft)
      .filter((thread) => !shownBy.has(thread));
    for (const thread of threads) {
      const { placement } = thread;
      const tui = shownBy.get(thread);
      if (tui) {
        const hasRivals = inDoubt.has(thread) || mayBeDisplaced(thread, portless);
        placement.seat(tui, showsItOrASide(tui.title, thread), hasRivals, now);
      } else {
        const possible = placement.port ? unplaced : tuis;
        const mayBeElsewhere = !placement.isLeft && possible.some((each) => sharesDaemon(each, thread));
        placement.unseat(inDoubt.has(thread) || mayBeElsewhere ? "unsure" : "none", tuis.length > 0);
      }
    }
  };
}

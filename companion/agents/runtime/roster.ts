import { isDeepStrictEqual } from "node:util";
import QuickLRU from "quick-lru";
import type { Session } from "../../sessions/session";
import type { Follower, Origin, Sighting } from "../observer";
import type { Surroundings } from "./source";
import type { OwnTrack, Sender } from "./track";
import { restoredFrom } from "./view";

const KEPT_DEPARTURES = 500;
/** Of the tracks that have no row, such as those of headless runs, no more than this are kept. */
const KEPT_UNLISTED = 256;
/** How long after a process has left a conversation a hook of its may still arrive. */
const LATE_MS = 10_000;

type Departure = Pick<Sender, "env"> & { pid?: number; at: number };

type Beginning<F> = Omit<Origin<F>, "runner">;

/** Makes a track. It must call `onEnd` when that ends. */
type NewTrack<F extends Follower<never>> = (
  origin: Beginning<F>,
  onEnd: () => void,
  restoredId?: string,
) => OwnTrack<F>;

/** Knows which of one agent's processes has which conversation, and so which row a sighting belongs to. */
export function createRoster<F extends Follower<never>>(around: Surroundings, newTrack: NewTrack<F>) {
  const { clock, world } = around;
  const byConversation = new Map<string, OwnTrack<F>[]>();
  const departures = new QuickLRU<string, Departure[]>({ maxSize: KEPT_DEPARTURES });
  const cleared = new WeakSet<OwnTrack<F>>();

  const kept = (conversation?: string) =>
    conversation === undefined ? [...byConversation.values()].flat() : (byConversation.get(conversation) ?? []);

  function dropLost(conversation?: string) {
    for (const track of kept(conversation)) if (track.hasLostRow()) track.retire();
  }

  function tracks(conversation?: string): OwnTrack<F>[] {
    dropLost(conversation);
    return kept(conversation);
  }

  function add(origin: Beginning<F>, restoredId?: string): OwnTrack<F> {
    const { conversation } = origin;
    const track = newTrack(origin, () => remove(track), restoredId);
    byConversation.set(conversation, [...(byConversation.get(conversation) ?? []), track]);
    return track;
  }

  function remove(track: OwnTrack<F>) {
    const { conversation, pid } = track;
    const others = byConversation.get(conversation)?.filter((other) => other !== track);
    if (others?.length) byConversation.set(conversation, others);
    else byConversation.delete(conversation);
    const earlier = departures.get(conversation)?.slice(-9) ?? [];
    departures.set(conversation, [...earlier, { pid, env: track.sender().env, at: clock.elapsed() }]);
  }

  const hasExited = ({ pid }: { pid?: number }) => !!pid && !world.processes.exists(pid);

  const recentDepartures = (conversation: string) =>
    departures.get(conversation)?.filter(({ at }) => clock.elapsed() - at < LATE_MS) ?? [];

  /** Where the process is not known, the variables of its hook may tell it from another. */
  function find(conversation: string, { process, role, env, isUntraced }: Sender): OwnTrack<F> | undefined {
    // Nothing else notices that a headless run has been killed.
    for (const track of tracks(conversation)) if (track.isHidden() && hasExited(track)) track.retire();
    const present = tracks(conversation);
    if (process || role === "server") {
      const canTakeOver = (track: OwnTrack<F>) => (track.sender().role === "server" ? role === "server" : !track.pid);
      return present.find(({ pid }) => pid === process?.pid) ?? present.find(canTakeOver);
    }
    const alike = env && present.findLast((track) => isDeepStrictEqual(track.sender().env, env));
    const isFromDeparted = env && recentDepartures(conversation).some((left) => isDeepStrictEqual(left.env, env));
    // Other variables are those of another terminal. A server's are not saved, so they prove nothing.
    const mayBeIts = (track: OwnTrack<F>) => !isUntraced || !track.pid || track.sender().role === "server";
    // Every tab of some terminals has the same variables.
    if (isFromDeparted) return isUntraced ? undefined : alike;
    return alike ?? present.find(mayBeIts);
  }

  /** A sign from a process that has left the conversation must not bring its row back. */
  function isLate({ conversation, phase }: Sighting, { process, role, isCaller }: Sender): boolean {
    const left = departures.get(conversation) ?? [];
    if (phase === "opened" && role === "server" && !process) return false;
    if (phase === "opened") return left.length > 0 && (process ? hasExited(process) : left.some(hasExited));
    // The hook of a process that has exited is adopted by another, which then looks like its caller.
    if (isCaller && recentDepartures(conversation).length) return true;
    return left.some(({ pid }) => !pid || !process || pid === process.pid);
  }

  function open({ conversation }: Sighting, sender: Sender): OwnTrack<F> {
    // A conversation that is resumed straight after a crash gets its id back.
    for (const track of tracks(conversation)) if (hasExited(track)) track.end("process table");
    const unlisted = tracks().filter((track) => !track.rowId());
    for (const track of unlisted.slice(0, -KEPT_UNLISTED)) track.retire();
    return add({ conversation, previous: leftBy(sender)[0]?.follower });
  }

  /** The tracks that a process leaves by going to another conversation. */
  const leftBy = ({ process, holdsMany }: Sender) =>
    process ? tracks().filter((track) => track.pid === process.pid && (!holdsMany || cleared.has(track))) : [];

  function takeOver(track: OwnTrack<F>, earlier: OwnTrack<F>[]) {
    for (const previous of earlier) {
      const id = previous === track ? undefined : previous.retire();
      if (id) track.replace(id);
    }
  }

  function introduce(track: OwnTrack<F>, sender: Sender) {
    const known = track.sender();
    const role = known.role === "terminal" && sender.role === "headless" ? known.role : (sender.role ?? known.role);
    const met = sender.process || !known.process ? { ...known, ...sender, role } : { ...known, role };
    if (!isDeepStrictEqual(met, known)) track.meet(met);
  }

  return {
    tracks,
    dropLost,

    /** Looking a process up starts programs on macOS, so it is done only where the answer is in doubt. */
    needsLookUp({ conversation, phase }: Sighting, env: Sender["env"]): boolean {
      const [only, another] = tracks(conversation);
      if (phase || !only?.pid || another || recentDepartures(conversation).length) return true;
      return !isDeepStrictEqual(only.sender().env, env);
    },

    /** The sighting's track, which is new if need be. Undefined if the sighting is late, or starts nothing. */
    enter(sighting: Sighting, sender: Sender): OwnTrack<F> | undefined {
      const { conversation, phase, isAside, replaces = [] } = sighting;
      const isStranger = sender.isUntraced && tracks(conversation).length > 0;
      const mayOpen = !isAside && !isStranger && phase !== "closed" && phase !== "cleared";
      const track =
        find(conversation, sender) ?? (mayOpen && !isLate(sighting, sender) ? open(sighting, sender) : undefined);
      if (!track) return undefined;
      // A track's process may become known only with a later hook.
      if (!track.pid) takeOver(track, leftBy(sender));
      introduce(track, sender);
      const replaced = replaces.length ? tracks().filter((each) => replaces.includes(each)) : [];
      takeOver(track, replaced);
      if (phase === "cleared") cleared.add(track);
      return track;
    },

    restore(session: Session): OwnTrack<F> {
      const { agentSessionId: conversation, process, terminal } = session.facts;
      const track = add({ conversation, restored: restoredFrom(session) }, session.id);
      const isServed = process && terminal && terminal.process?.pid !== process.pid;
      track.meet({ process, role: isServed ? "server" : "terminal", env: terminal?.env });
      return track;
    },
  };
}

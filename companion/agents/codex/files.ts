import { join } from "node:path";
import { realPath } from "../../system/files";
import type { Tail } from "../../system/tail";
import type { Track, View } from "../events";
import type { Host } from "../observer";
import type { World } from "../world";
import { ASYNC_QUESTION } from "./describe";
import { usualHome } from "./install";
import { birthOf, endsTurn, parseName, parseRollout, type Entry } from "./rollout";
import { NEWS_MS, type Thread } from "./thread";
import { parseUsage } from "./usage";

const DAY_MS = 86_400_000;
/** A turn's start is in the rollout before the hook or the status that shows whose turn it is. That takes no longer. */
const WHOSE_TURN_MS = 2000;
const KEPT_TURNS = 8;

/** Follows each thread's rollout, and its name in the session index. */
export function followFiles(host: Host<Thread>) {
  const readers = new Map<Thread, Reader>();
  return {
    /** Takes in what the files hold now, and goes on following them. */
    read(track: Track<Thread>, rollout?: string, isResumed = true) {
      const { follower } = track;
      if (rollout?.endsWith(".jsonl") && !readers.has(follower) && !host.signal.aborted)
        readers.set(follower, openReader(host, track, rollout, isResumed));
      readers.get(follower)?.read();
    },

    /** The thread's own process is at work, so what has been held back is its own. `turn` is no other process's. */
    noteWork({ conversation, follower }: Track<Thread>, turn?: string) {
      const others = host.tracks(conversation).filter((other) => other.follower !== follower);
      if (turn) for (const other of others) readers.get(other.follower)?.disown(turn);
      readers.get(follower)?.release();
    },

    close(thread: Thread) {
      readers.get(thread)?.close();
      readers.delete(thread);
    },
  };
}

export type Files = ReturnType<typeof followFiles>;
type Reader = ReturnType<typeof openReader>;

/** Every process that has the conversation writes to the one rollout, so each reader takes only its own turns. */
function openReader(host: Host<Thread>, track: Track<Thread>, rollout: string, isResumed: boolean) {
  const { clock, files, supervise } = host;
  const { conversation, follower: thread } = track;
  const account = accountOf(rollout);
  let held: Entry[] = [];
  let othersTurns: string[] = [];
  thread.rollout = rollout;

  function isOwn({ turn_id: turn }: Entry): boolean {
    const { knownTurns, isInTurn } = track.view();
    if (!turn || knownTurns.includes(turn)) return true;
    const isAnothers = host.tracks(conversation).some((other) => other.view().knownTurns.includes(turn));
    return !isAnothers && !othersTurns.includes(turn) && !(isInTurn && thread.turn.isHooked);
  }

  function report(entries: Entry[]) {
    const now = clock.now();
    for (const entry of entries)
      if (isOwn(entry)) track.report(thread.hearEntry(entry, track.view(), now), "rollout", Math.min(entry.at, now));
  }

  function release() {
    report(held.splice(0));
  }

  function take(entry: Entry) {
    const { status } = thread.daemon;
    const wouldTell = status ? status.type !== "active" : thread.turn.isHooked;
    const startsHold = !held.length && entry.kind === "task_started" && wouldTell;
    if (startsHold) clock.after(WHOSE_TURN_MS, () => held[0] === entry && supervise("rollout", release));
    if (startsHold || held.length) held.push(entry);
    else report([entry]);
  }

  /** A process ends one turn before it starts the next, so any that began during its open turn are another's. */
  function ownPartOf(backlog: Entry[]): Entry[] {
    const { turn, isInTurn } = track.view();
    const ofTurn = backlog.filter((entry) => entry.turn_id && entry.turn_id === turn?.id);
    const isStillInTurn = thread.owner && isInTurn && ofTurn.length > 0 && !ofTurn.some(endsTurn);
    return backlog.filter((entry) => (isStillInTurn ? !entry.turn_id || ofTurn.includes(entry) : isOwn(entry)));
  }

  function readRollout(lines: string[], isBacklog: boolean) {
    const entries = parseRollout(lines);
    thread.noteSettings(entries.filter(isOwn));
    if (isBacklog)
      report(stillTrue(ownPartOf(entries), track.view(), isResumed ? Infinity : host.watchedUntil, clock.now()));
    else entries.forEach(take);
    const { limits, contextPercent } = parseUsage(lines);
    host.noteLimits(conversation, account, limits);
    if (contextPercent === undefined) return;
    track.report(thread.news([{ type: "noted", notes: { contextPercent } }]), "rollout");
  }

  function readIndex(lines: string[]) {
    const name = parseName(lines, conversation);
    if (!name) return;
    thread.name = name;
    track.report(thread.news(), "session index");
  }

  const index = join(homeOf(rollout) ?? "/", "session_index.jsonl");
  const tails: Tail[] = [
    files.tail(rollout, (lines, isBacklog) => void supervise("rollout", () => readRollout(lines, isBacklog))),
    files.tail(index, (lines) => void supervise("session index", () => readIndex(lines))),
  ];
  return {
    release,
    read: () => tails.forEach((tail) => tail.read()),
    disown(turn: string) {
      if (!othersTurns.includes(turn)) othersTurns = [...othersTurns, turn].slice(-KEPT_TURNS);
    },
    close() {
      held = [];
      tails.forEach((tail) => tail.close());
    },
  };
}

/**
 * The entries of a rollout's backlog that are worth reporting. A dialog from before `closedUntil` has gone: the thread
 * has been resumed, or the last companion would have saved its wait.
 */
function stillTrue(backlog: Entry[], { turn: known }: View, closedUntil: number, now: number): Entry[] {
  const startedAt = backlog.findLastIndex(({ kind }) => kind === "task_started");
  const turn = backlog.slice(Math.max(0, startedAt));
  const end = turn.find(endsTurn);
  const last = turn.findLast(({ kind, item }) => kind === "call" || item);
  const hasAsked = turn.some(({ item }) => item?.type === "Plan") || last?.name === ASYNC_QUESTION;
  const endsAsking = hasAsked && (end?.at ?? now) > closedUntil;
  const isNews = !end || (known?.id === end.turn_id ? !known?.end : !!known || endsAsking || now - end.at < NEWS_MS);
  return backlog.filter((entry) => entry.kind === "session_meta" || (isNews && turn.includes(entry)));
}

function accountOf(rollout: string): string | undefined {
  const home = realPath(homeOf(rollout) ?? usualHome());
  return home === realPath(usualHome()) ? undefined : home;
}

export const homeOf = (rollout?: string): string | undefined =>
  /^(.+)\/sessions\/\d{4}\/\d\d\/\d\d\/[^/]+$/.exec(rollout ?? "")?.[1];

/** A rollout is filed under the local date on which its thread was made. */
export function findRollout({ files }: World, homes: string[], id: string): string | undefined {
  const born = birthOf(id);
  if (!born) return undefined;
  const days = [0, -DAY_MS, DAY_MS].map((shift) => new Date(born + shift).toISOString().slice(0, 10).split("-"));
  return homes
    .flatMap((home) => days.map((day) => join(home, "sessions", ...day)))
    .flatMap((folder) => files.list(folder).map((file) => join(folder, file)))
    .find((file) => file.endsWith(`-${id}.jsonl`));
}

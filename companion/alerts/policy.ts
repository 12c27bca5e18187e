import type { Row } from "../../shared/protocol";
import type { ListedSession } from "../sessions/session";
import type { Config } from "../config/settings";

/** How often to check whether the user is still looking at a waiting session. */
const VIEW_POLL_MS = 1000;

/** More alerts than this within `alerts.burstSeconds` are a burst, and are told as one. */
export const MOST_SHOWN_APART = 3;

/** A request becomes answerable a moment after it is listed. An alert with buttons waits this long for that. */
const OFFER_MS = 2000;

/** Background work that ends later than this after the last alert is news of its own. */
const SEQUEL_MS = 2 * 60_000;

/** How long a wait must last before its banner or its push. */
export const graceMs = (row: Row | undefined, seconds: number, hasButtons: boolean): number =>
  Math.max(seconds * 1000, hasButtons && !row?.requests[0]?.answerable ? OFFER_MS : 0);

export type AlertKind = "waiting" | "finished" | "failed";

/** A wait, a long retry or the end of a task, which gets one alert. `at` tells it from others of its kind. */
interface Occasion {
  kind: AlertKind;
  at: number;
}

export interface Memory {
  /**
   * The time of the last handled occasion of each kind. `reminder` is that of the last wait that has had its reminder,
   * and `resumed` that of the last end from which the agent went on by itself, with that end's banner still up.
   */
  told: Partial<Record<AlertKind | "reminder" | "resumed", number>>;
  /** Whether the session has a banner up. */
  up: boolean;
}

/** "perhaps" means that the user was looking at the session a moment before its news, and has given no sign since. */
export type InView = boolean | "perhaps";

export interface Circumstances {
  config: Config;
  now: number;
  pausedUntil?: number;
  isSilenced?: boolean;
  /** The session is selected in an open list until this time. */
  selectedUntil?: number;
  /** Whether the user is looking at this session. Undefined until that has been checked. */
  inView?: InView;
}

export interface Decision {
  memory: Memory;
  withdraw: boolean;
  show?: AlertKind;
  /** Asks the caller to decide again with `inView` known. That check runs several programs, so it is not routine. */
  needsView?: boolean;
  /** The turn ended while the user was looking at the session. */
  seen?: boolean;
  /** When to decide again. */
  dueAt?: number;
}

/** One alert for each wait or task, and none while the session is in view. A banner lasts as long as its cause. */
export function decide(memory: Memory, change: ListedSession, circumstances: Circumstances): Decision {
  const { config, now, pausedUntil = 0, selectedUntil = 0, isSilenced } = circumstances;
  const occasion = occasionOf(change);
  const quiet = { memory: { ...memory, up: false }, withdraw: memory.up };
  if (!occasion) return keepsBanner(memory, change) ? resumed(memory) : quiet;

  // A snoozed wait is forgotten, so that it is alerted anew when its snooze ends.
  if (change.row?.snoozedUntil) {
    const told = Object.fromEntries(
      Object.entries(memory.told).filter(([kind]) => kind === "finished" || kind === "failed"),
    );
    return { ...quiet, memory: { told, up: false } };
  }

  const { kind, at } = occasion;
  const wanted = config[`alerts.${kind}`] && !change.row?.muted && !change.row?.quiet && !isSilenced;
  const isTold = memory.told[kind] === at;
  const meanwhile = isTold && wanted && isLatest(memory, at, now) ? { memory, withdraw: false } : quiet;
  const tell = (show: boolean, also?: Memory["told"]): Decision => ({
    memory: { told: { ...memory.told, [kind]: at, ...also }, up: show },
    withdraw: memory.up,
    show: show ? kind : undefined,
  });
  const inView = config["alerts.quietInView"] ? circumstances.inView : false;

  if (kind !== "waiting") {
    if (isTold) return meanwhile;
    if (kind === "finished" && followsBanner(memory, at))
      return { memory: { told: { ...memory.told, finished: at }, up: true }, withdraw: false };
    if (wanted && now < selectedUntil) return { ...quiet, dueAt: selectedUntil };
    if (inView === undefined) return { ...quiet, needsView: true };
    if (inView === "perhaps") return { ...quiet, dueAt: now + VIEW_POLL_MS };
    return { ...tell(wanted && !inView && now >= pausedUntil && !isShort(change, config)), seen: inView };
  }

  // A wait that is muted or has alerts off counts as handled, so that unmuting does not replay its alert.
  if (!wanted) return tell(false, { reminder: at });
  const began = at + (change.clockOffset ?? 0);
  const remindSeconds = change.row?.unconfirmed ? 0 : config["alerts.remindSeconds"];
  const remindAt = began + (remindSeconds || Infinity) * 1000;
  if (isTold && (memory.told.reminder === at || remindAt === Infinity)) return meanwhile;
  const grace = graceMs(change.row, config["alerts.graceSeconds"], config["alerts.buttons"]);
  // A wait that is dated after now began before the clock was set back.
  const firstAlertAt = began > now ? 0 : began + grace;
  const dueAt = Math.max(pausedUntil, selectedUntil, isTold ? remindAt : firstAlertAt);
  if (now < dueAt) return { ...meanwhile, dueAt };
  if (inView === undefined) return { ...meanwhile, needsView: true };
  if (inView) return { ...meanwhile, dueAt: now + VIEW_POLL_MS };
  return now >= remindAt ? tell(true, { reminder: at }) : { ...tell(true), dueAt: remindAt };
}

/** The agent is at work again by itself, and the end that its banner tells of is still unseen. */
const keepsBanner = ({ told, up }: Memory, { row }: ListedSession): boolean =>
  up && !!row?.unseen && !row.muted && lastKindOf(told) === "finished";

/** Whether this end is that of a short sequel to work whose banner is still up, and so is part of the same news. */
const followsBanner = ({ told: { resumed, finished = NaN }, up }: Memory, at: number): boolean =>
  up && resumed === finished && at - finished < SEQUEL_MS;

const resumed = ({ told }: Memory): Decision => ({
  memory: { told: { ...told, resumed: told.finished }, up: true },
  withdraw: false,
});

/** An occasion that is dated after now came before the clock was set back. */
const isLatest = ({ told }: Memory, at: number, now: number): boolean =>
  Object.values(told).every((other) => other <= at || (other > now && at <= now));

/** Just after a prompt, the user is still there. Not so if the start was missed, or the agent began the turn itself. */
function isShort({ session: { turn } }: ListedSession, config: Config): boolean {
  if (!turn?.isTimed || turn.tick || turn.end?.reason !== "finished") return false;
  return turn.end.at - (turn.taskStartedAt ?? turn.startedAt) < config["alerts.shortTurnSeconds"] * 1000;
}

function occasionOf({ row, session, clockOffset = 0 }: ListedSession): Occasion | undefined {
  if (row?.state === "waiting") return { kind: "waiting", at: row.since - clockOffset };
  if (row?.stuckSince) return { kind: "failed", at: row.stuckSince - clockOffset };
  const end = session.turn?.end;
  if (row?.state !== "idle" || !row.unseen || !end) return undefined;
  return { kind: end.reason === "failed" ? "failed" : "finished", at: end.at };
}

/** The kind of the alert that was told last. */
export function lastKindOf(told: Memory["told"]): AlertKind {
  const kinds: AlertKind[] = ["waiting", "finished", "failed"];
  return kinds.reduce((last, kind) => ((told[kind] ?? 0) > (told[last] ?? 0) ? kind : last));
}

import type { Ask } from "../../shared/methods";
import type { Ended, Row } from "../../shared/protocol";
import { isUnseenDeath } from "../../shared/sessions";
import type { Services } from "../config/services";
import type { SessionDirectory } from "../feed/directory";
import type { ListedSession } from "../sessions/session";
import { MAX_ENDED } from "../sessions/ended";
import type { JumpTarget } from "../terminals/terminals";
import type { Banners, Holder } from "./desktop/banners";
import { decide, lastKindOf, MOST_SHOWN_APART, type AlertKind, type InView, type Memory } from "./policy";
import { createViewChecks } from "./view-checks";
import type { Warnings } from "./warnings";
import { wordAlert, wordDeath, wordDeaths } from "./wording";

/** Raycast does not tell when its window closes, so a selection counts only for this long after the user's last act. */
const SELECTION_MS = 20_000;

type Entry = Memory & Holder;

interface Options {
  stored: { alerts: Record<string, Entry> };
  directory: SessionDirectory;
  banners: Banners;
  warnings: Warnings;
  ask: Ask<"markSeen" | "getRequest">;
}

/** Carries out the policy's decisions, and remembers them across restarts. */
export function createAlerter(
  { stored, directory, banners, warnings, ask }: Options,
  { clock, config, save }: Services,
) {
  const { warn, pause, pausedUntil, onPause, silence, silenced, isSilenced } = warnings;
  // An alert that the last companion was still holding back has not been told.
  const entries = new Map(Object.entries(stored.alerts).filter(([, { shownIn }]) => shownIn !== "nothing yet"));
  /** The stored entries whose sessions have not been listed since the start. */
  const unclaimed = new Map(entries);
  const checkInView = createViewChecks(directory, clock);
  const checkStillInView = createViewChecks({ ...directory, jumpTarget: withLaterSignsOnly }, clock);
  const timers = new Map<string, () => void>();
  const checking = new Set<string>();
  /** The ended sessions that have a banner up. */
  const deathsShown = new Set<string>();
  let selection: { session: string; until: number } | undefined;
  let isStopping = false;

  /** An editor gives only signs, and one from before the row's news may be that of the user's leaving. */
  function withLaterSignsOnly(id: string): JumpTarget {
    const target = directory.jumpTarget(id);
    const row = directory.get(id)?.row;
    const since = row?.stuckSince ?? row?.since;
    return { ...target, isInView: (table, inputMs) => target.isInView(table, inputMs, since) };
  }

  function show(row: Row, kind: AlertKind, entry: Entry) {
    banners.show({ ...wordAlert(row, config(), clock.now()), session: row.id, kind }, entry, () => readAnswerable(row));
  }

  /** Takes over a banner that the last companion left up, unless its cause has ended or another has replaced it. */
  function takeOver(row: Row, told: Memory["told"]) {
    const entry = entries.get(row.id);
    if (!entry?.up || entry.shownIn || entry.told !== told) return;
    const words = { ...wordAlert(row, config(), clock.now()), session: row.id, kind: lastKindOf(told) };
    banners.takeOver(words, entry, () => readAnswerable(row));
  }

  /** The session's request, if its banner is to have buttons. */
  async function readAnswerable({ requests: [first, another] }: Row) {
    const isWanted = config()["alerts.buttons"] && config()["alerts.showText"] && first?.answerable && !another;
    return isWanted ? ask("getRequest", { request: first.id, brief: true }).catch(() => undefined) : undefined;
  }

  function takeDown(id: string, entry: Entry) {
    if (entry.up) banners.withdraw(id, entry);
    entry.up = false;
  }

  function consider(change: ListedSession, inView?: InView) {
    const { row } = change;
    const { id } = change.session;
    const now = clock.now();
    const entry = entries.get(id) ?? { told: {}, up: false };
    const decision = decide(entry, change, {
      config: config(),
      now,
      pausedUntil: pausedUntil(),
      isSilenced: row && isSilenced(row),
      selectedUntil: selection?.session === id ? selection.until : undefined,
      inView,
    });
    const { memory, dueAt = Infinity } = decision;
    if (row) entries.set(id, Object.assign(entry, { told: memory.told, up: memory.up }));
    else entries.delete(id);

    timers.get(id)?.();
    timers.delete(id);
    const wake = () => reconsider(id);
    if (dueAt < Infinity) timers.set(id, clock.after(dueAt - now, wake));
    if (decision.withdraw) banners.withdraw(id, entry);
    if (decision.needsView) void checkView(id);
    // The session may have ended meanwhile.
    if (decision.seen) ask("markSeen", { session: id, inView: true }).catch(() => {});
    if (row && decision.show) show(row, decision.show, entry);
  }

  async function judgeView(id: string): Promise<InView> {
    if (!(await checkInView(id))) return false;
    return directory.get(id)?.row?.state === "waiting" || (await checkStillInView(id)) || "perhaps";
  }

  async function checkView(id: string) {
    if (checking.has(id)) return;
    checking.add(id);
    const inView = await judgeView(id);
    checking.delete(id);
    const told = entries.get(id)?.told;
    reconsider(id, inView);
    // What is settled with no banner must not get one after a restart.
    if (entries.get(id)?.told !== told && !entries.get(id)?.up) save([id]);
  }

  function reconsider(id: string, inView?: InView) {
    const listed = directory.get(id);
    if (listed && !isStopping) consider(listed, inView);
  }

  function announceDeaths(gone: string[]) {
    const died = directory
      .ended()
      .filter((ended) => isUnseenDeath(ended) && !isSilenced(ended) && gone.includes(ended.id));
    if (died.length > MOST_SHOWN_APART) warn(...wordDeaths(died.length, gone.length > MAX_ENDED));
    else if (!pausedUntil()) died.forEach(showDeath);
  }

  function showDeath(ended: Ended) {
    const entry: Entry = { told: { failed: ended.endedAt }, up: true };
    entries.set(ended.id, entry);
    deathsShown.add(ended.id);
    const words = { ...wordDeath(ended, config()), session: ended.id, kind: "failed", hasEnded: true } as const;
    banners.show(words, entry, async () => undefined);
  }

  /** A session that has been resumed has its row again, and `consider` sees to its banner. */
  function withdrawSeenDeaths() {
    for (const id of deathsShown) {
      if (directory.ended().some((ended) => ended.id === id && ended.unseen)) continue;
      deathsShown.delete(id);
      const entry = entries.get(id);
      if (!entry || directory.get(id)) continue;
      takeDown(id, entry);
      entries.delete(id);
    }
  }

  const reconsiderAll = () => [...entries.keys()].forEach((id) => reconsider(id));
  // A wait that outlasts a pause is alerted when the pause ends.
  onPause(reconsiderAll);

  return {
    reconsiderAll,
    announce: banners.announce,
    stored: entries,
    pause,
    pausedUntil,
    onPause,
    silence,
    silenced,
    isSilenced,

    select(session: string | undefined) {
      const left = selection?.session;
      selection = session === undefined ? undefined : { session, until: clock.now() + SELECTION_MS };
      if (left !== undefined && left !== session) reconsider(left);
    },

    takeUpdate(changes: ListedSession[]) {
      for (const change of changes) {
        const told = unclaimed.get(change.session.id)?.told;
        consider(change);
        if (told && change.row) takeOver(change.row, told);
      }
      withdrawSeenDeaths();
      const gone = changes.flatMap(({ session, row }) => (row ? [] : session.id));
      if (gone.length && config()["alerts.failed"]) announceDeaths(gone);
      // An entry from the state file may be that of a session which ended while no companion ran.
      for (const [id, entry] of unclaimed) {
        const isListed = !!directory.get(id);
        if (!isListed) takeDown(id, entry);
        if (!isListed && directory.mayReturn(id)) continue;
        unclaimed.delete(id);
        if (!isListed) entries.delete(id);
      }
    },

    /** Shows a wait's banner, even if a pause, a mute or a setting would suppress it. */
    forceBanner(row: Row) {
      const entry = entries.get(row.id) ?? { told: {}, up: false };
      takeDown(row.id, entry);
      entries.set(row.id, Object.assign(entry, { told: { ...entry.told, waiting: row.since }, up: true }));
      show(row, "waiting", entry);
    },

    /** Withdraws every banner, since nothing could withdraw them after the companion has stopped. */
    async stop() {
      isStopping = true;
      for (const [id, entry] of entries) if (entry.shownIn !== "nothing yet") takeDown(id, entry);
      await banners.settled();
    },
  };
}

export type Alerter = ReturnType<typeof createAlerter>;

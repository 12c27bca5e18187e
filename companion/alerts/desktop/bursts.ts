import type { Services } from "../../config/services";
import type { StoredState } from "../../config/state-file";
import { createAlarm } from "../../system/clock";
import { lastKindOf, MOST_SHOWN_APART, type AlertKind } from "../policy";
import { wordBurst } from "../wording";
import { BURST, type Banners, type Holder } from "./banners";

/** How long an alert is held back, to see whether others come with it. */
const GATHER_MS = 200;
/** The banner of a burst is shown once no alert has come for this long, or after `alerts.burstSeconds`. */
const LULL_MS = 500;

interface Alert {
  kind: AlertKind;
  holder: Holder;
  /** By the clock's `elapsed`. */
  at: number;
  showAlone?(): void;
}

/** Gives each alert its banner, unless many come together. Those share one, which lasts as long as any of their causes. */
export function foldBursts(banners: Banners, stored: StoredState, { config, clock, save, signal }: Services) {
  /** The alerts that are held back, by session. */
  const held = new Map<string, Alert>();
  /** The alerts that were lately given banners of their own. */
  const alone = new Map<string, Alert>();
  /** The alerts that share the burst's banner. */
  const folded = new Map<string, Alert>();
  const releaseAfter = createAlarm(clock, signal, release);
  let shared: Holder | undefined = stored.burst;
  let heldSince = 0;
  let foldedAt = -Infinity;

  for (const [id, holder] of Object.entries(stored.alerts))
    if (holder.shownIn === "burst") folded.set(id, { kind: lastKindOf(holder.told), holder, at: -Infinity });
  const sharedWords = () => ({ ...wordBurst([...folded.values()].map(({ kind }) => kind)), session: BURST });
  if (!folded.size) withdrawShared();
  else if (shared) banners.takeOver(sharedWords(), shared, async () => undefined);

  const burstMs = () => config()["alerts.burstSeconds"] * 1000;

  function isBurst(): boolean {
    for (const [id, { at }] of alone) if (heldSince - at >= burstMs()) alone.delete(id);
    return heldSince - foldedAt < burstMs() || held.size + alone.size > MOST_SHOWN_APART;
  }

  function release() {
    if (!held.size) return;
    const isFolded = isBurst();
    const alerts = [...held, ...(isFolded ? alone : [])];
    for (const [id, alert] of alerts) {
      if (alone.delete(id)) banners.withdraw(id, alert.holder);
      (isFolded ? folded : alone).set(id, alert);
      alert.holder.shownIn = isFolded ? "burst" : undefined;
    }
    held.clear();
    // Saving comes first: a crash in between loses these alerts, where the other order would repeat them.
    save(alerts.map(([id]) => id));
    if (isFolded) showShared();
    else for (const [, { showAlone }] of alerts) showAlone?.();
  }

  function showShared() {
    if (shared) banners.withdraw(BURST, shared);
    shared ??= {};
    foldedAt = clock.elapsed();
    save();
    banners.show(sharedWords(), shared, async () => undefined);
  }

  function withdrawShared() {
    if (shared) banners.withdraw(BURST, shared);
    shared = undefined;
    foldedAt = -Infinity;
  }

  const show: Banners["show"] = (words, holder, readRequest) => {
    const at = clock.elapsed();
    if (!held.size) heldSince = at;
    holder.shownIn = "nothing yet";
    held.set(words.session, {
      kind: words.kind,
      holder,
      at,
      showAlone: () => banners.show(words, holder, readRequest),
    });
    const dueAt = isBurst() ? Math.min(at + LULL_MS, heldSince + burstMs()) : 0;
    releaseAfter(Math.max(dueAt, heldSince + GATHER_MS) - at);
  };

  const withdraw: Banners["withdraw"] = (id, holder) => {
    if (!holder.shownIn) banners.withdraw(id, holder);
    holder.shownIn = undefined;
    for (const alerts of [held, alone, folded]) alerts.delete(id);
    if (!folded.size && shared) withdrawShared();
  };

  return { ...banners, show, withdraw, stored: () => shared };
}

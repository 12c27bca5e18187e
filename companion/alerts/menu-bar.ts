import { tally } from "../../shared/sessions";
import type { Services } from "../config/services";
import type { StoredState } from "../config/state-file";
import type { RowList } from "../feed/feed";
import { RAYCAST_APPS } from "../system/mac-apps";
import { run } from "../system/run";

const DEBOUNCE_MS = 250;
const FETCH_WITHIN_MS = 4000;
/** Each unanswered deeplink may be a confirmation dialog in the user's face. */
const MAX_MISSES = 3;

interface Options {
  stored: StoredState["menuBar"];
  list: Pick<RowList, "rows" | "ended">;
  pausedUntil?(): number | undefined;
  /** Resolves with whether the deeplink was sent. */
  open?(deeplink: string): Promise<boolean>;
}

/** Raycast unloads the menu-bar command once it has drawn. A deeplink wakes the command when what it shows is outdated. */
export function createMenuBar(
  { stored, list, pausedUntil, open = openInRaycast }: Options,
  { config, signal }: Services,
) {
  let registration = stored;
  let drawn: string | undefined;
  let wokenAt = -Infinity;
  let misses = 0;
  let debounce: NodeJS.Timeout | undefined;

  const shownNow = () => JSON.stringify([tally(list.rows(), list.ended()), pausedUntil?.()]);
  const gaveUp = () => misses >= MAX_MISSES && Date.now() - wokenAt > FETCH_WITHIN_MS;

  async function wake(): Promise<boolean> {
    if (!registration) return false;
    // The deeplink counts as a miss until a fetch follows, which may be before `open` returns.
    wokenAt = Date.now();
    misses++;
    const sent = await open(registration.deeplink);
    if (!sent) misses = Math.max(0, misses - 1);
    return sent;
  }

  function wakeIfChanged() {
    debounce = undefined;
    if (!config()["menuBar.wake"] || misses >= MAX_MISSES || shownNow() === drawn) return;
    drawn = shownNow();
    void wake();
  }

  signal.addEventListener("abort", () => clearTimeout(debounce));
  return {
    wake,
    stored: () => registration,
    status: () => ({ heardAt: registration?.heardAt, gaveUp: gaveUp() }),

    reconsider() {
      if (registration) debounce ??= setTimeout(wakeIfChanged, DEBOUNCE_MS);
    },

    fetched(deeplink: string, byUser: boolean) {
      registration = { deeplink, heardAt: Date.now() };
      drawn = shownNow();
      if (Date.now() - wokenAt <= FETCH_WITHIN_MS) misses = 0;
      // A periodic fetch does not show that deeplinks work. When the user opens the menu, try one more.
      else if (byUser) misses = Math.min(misses, MAX_MISSES - 1);
    },
  };
}

export type MenuBar = ReturnType<typeof createMenuBar>;

async function openInRaycast(deeplink: string): Promise<boolean> {
  // `open` would start Raycast if it were not running.
  const names = RAYCAST_APPS.map(({ name }) => name).join("|");
  const running = await run("pgrep", ["-x", "-U", `${process.getuid?.()}`, names]);
  // The beta also claims the released app's scheme, so the app is named.
  const app = RAYCAST_APPS.find(({ scheme }) => deeplink.startsWith(`${scheme}://`));
  return running.ok && (await run("open", ["-g", ...(app ? ["-b", app.bundleId] : []), deeplink])).ok;
}

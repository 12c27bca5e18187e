import { sleepOn, type Clock } from "../../system/clock";
import type { Screen } from "../../terminals/screens";
import type { AgentEvent, Track } from "../events";
import { closed, opened } from "../kit/claims";
import { describeMessage } from "../kit/describe";
import { isFromScreen, keyOf, ON_SCREEN, type ScreenDialog } from "../kit/screen-dialogs";

/** Each reading starts a program, so a pane whose cue stays on one line is seldom read again. */
const REREAD_MS = 3000;
/** How long a pane may stay half drawn. */
const REDRAW_MS = 120;

/** Returns a function that looks for a dialog in a pane. It closes only its own requests, so it ends no other wait. */
export function createDialogReader(find: (text: string) => ScreenDialog | undefined, clock: Clock) {
  const lastReadings = new WeakMap<Track, { cueLine?: number; at: number }>();

  function isWorthReading(track: Track, { cueLine }: Screen): boolean {
    const { requests } = track.view();
    const showsDialog = requests.some(isFromScreen);
    if (!cueLine) return showsDialog;
    const last = lastReadings.get(track);
    const isExplainedByHook = requests.length > 0 && !showsDialog;
    return !isExplainedByHook && (cueLine !== last?.cueLine || clock.elapsed() - last.at >= REREAD_MS);
  }

  /** `isEnding`: the agent has just gone idle. A dialog that is still being drawn must be found before that alerts. */
  return async function read(track: Track, screen: Screen, isEnding: boolean): Promise<AgentEvent[]> {
    if (!screen.cueLine) lastReadings.delete(track);
    if (!isEnding && !isWorthReading(track, screen)) return [];
    if (isEnding) await sleepOn(clock, REDRAW_MS);

    const view = track.view();
    const open = view.requests.find(isFromScreen);
    const text = await screen.text();
    if (text === undefined) return [];
    lastReadings.set(track, { cueLine: screen.cueLine, at: clock.elapsed() });
    const dialog = find(text);
    const key = dialog && keyOf(dialog);
    // A request from the state file has no text, and is opened again to get it back.
    if (key === open?.key && (!open || open.parts)) return [];

    // In a pane that is half drawn, a dialog may be missing, or a reply may come last.
    await sleepOn(clock, REDRAW_MS);
    const again = await screen.text();
    if (again === undefined || find(again)?.name !== dialog?.name) {
      lastReadings.delete(track);
      return [];
    }

    const gone = closed(view, (request) => isFromScreen(request) && request.key !== key);
    // Whoever dismissed a dialog has seen how the turn before it ended.
    if (!dialog) return [...gone, { type: "noted", notes: { isViewed: true } }];
    const description = describeMessage(dialog.kind, dialog.message, dialog.from);
    return [...gone, opened(keyOf(dialog), description, ON_SCREEN)];
  };
}

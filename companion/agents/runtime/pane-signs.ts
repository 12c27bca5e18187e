import { BRISK_MS, RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import type { Screen } from "../../terminals/screens";
import type { AgentEvent, Track } from "../events";
import { closeScreenDialogs, isFromScreen } from "../kit/screen-dialogs";
import type { Host, PaneSigns } from "../observer";
import { createDialogReader } from "./pane-dialogs";

const TITLE = "terminal title";
/** How often to poll while a pane may show a dialog whose start or end fires no hook. */
const DIALOG_MS = 700;

/** Reads the title and the dialogs in the pane of each of an agent's rows. */
export function watchSigns<F>({ title, trailsHooks, dialog }: PaneSigns<F>, host: Host<F>) {
  const { clock } = host;
  const readDialog = dialog && createDialogReader(dialog.find, clock);
  const heardAt = new WeakMap<Track<F>, number>();
  let polled: Track<F>[] = [];
  /** After a restart an idle session may have moved on too. */
  let isFirst = true;
  let isResting = true;

  const inTerminals = () => host.tracks().filter((track) => track.view().facts.terminal?.process);
  const isQuiet = (track: Track<F>) => clock.elapsed() - (heardAt.get(track) ?? -Infinity) >= SLOW_MS;
  const isBusy = (track: Track<F>) => track.view().shown?.state !== "idle";
  const showsDialog = (track: Track<F>) => track.view().requests.some(isFromScreen);
  const mayShowDialog = ({ follower }: Track<F>) => dialog?.mayShow?.(follower);
  const wantsTitle = (track: Track<F>) => title && (!trailsHooks || (isQuiet(track) && (isFirst || isBusy(track))));

  function paceOf(track: Track<F>): number {
    const { status, facts } = track.view();
    if (showsDialog(track) || mayShowDialog(track)) return DIALOG_MS;
    if (!title) return Infinity;
    if (trailsHooks) return isBusy(track) || !isQuiet(track) ? SLOW_MS : Infinity;
    if (status) return status.state === "idle" ? RESTING_MS : BRISK_MS;
    if (!facts.terminal?.env.TMUX) return Infinity;
    // A session that is at work has lost its title, which may be back at the next poll.
    return isBusy(track) ? SLOW_MS : RESTING_MS;
  }

  const testimonyIn = (screen: Screen | undefined, { follower }: Track<F>) => screen && title?.(screen.title, follower);

  async function dialogsIn(screen: Screen | undefined, track: Track<F>): Promise<AgentEvent[]> {
    // With no pane to read, the end of what could show a dialog is the only sign that it has gone.
    if (!screen) return mayShowDialog(track) === false ? closeScreenDialogs(track.view()) : [];
    const isEnding = track.view().status?.state === "running" && testimonyIn(screen, track)?.state === "idle";
    return (await readDialog?.(track, screen, isEnding)) ?? [];
  }

  function reportTitle(track: Track<F>, screen: Screen | undefined, at: number) {
    if (wantsTitle(track)) track.report([{ type: "status", testimony: testimonyIn(screen, track) }], TITLE, at);
  }

  const poll = host.watchPanes({
    cue: dialog?.cue,
    terminals() {
      polled = inTerminals().filter((track) => wantsTitle(track) || showsDialog(track) || mayShowDialog(track));
      return polled.flatMap((track) => track.view().facts.terminal ?? []);
    },
    async hear(screens, changedAfter) {
      const readings = polled.map(async (track) => {
        const screen = screens.get(track.view().facts.terminal?.process?.pid ?? 0);
        track.report(await dialogsIn(screen, track), "pane's text");
        reportTitle(track, screen, changedAfter);
      });
      await Promise.all(readings);
      isFirst = false;
    },
    lose(changedAfter) {
      for (const track of polled) reportTitle(track, undefined, changedAfter);
    },
    pace() {
      const pace = Math.min(...inTerminals().map(paceOf));
      isResting = pace === Infinity;
      return pace;
    },
  });

  return {
    start: poll.afresh,

    /** Call it before a hook's events are reported. The title's last word must not overrule them. */
    beforeHook(track: Track<F>, at: number) {
      heardAt.set(track, clock.elapsed());
      if (trailsHooks) track.report([{ type: "status" }], TITLE, at);
    },

    afterHook() {
      if (title && !trailsHooks) poll.hurry();
    },

    /** Wakes the poll if the track has come to need it. */
    afterReport(track: Track<F>) {
      if (!isResting || paceOf(track) === Infinity) return;
      isResting = false;
      clock.after(0, poll.now);
    },
  };
}

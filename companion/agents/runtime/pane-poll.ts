import { adaptivePoll, SLOW_MS } from "../../system/adaptive-poll";
import type { Clock } from "../../system/clock";
import { readProcessTable } from "../../system/processes";
import type { Screen } from "../../terminals/screens";
import type { PaneWatcher } from "../observer";
import type { World } from "../world";
import type { Supervise } from "./supervisor";

/** Reads the tmux panes of every agent together, as often as the most pressing watcher needs. */
export function createPanePoll(world: World, clock: Clock, signal: AbortSignal) {
  const watchers = new Map<PaneWatcher, Supervise>();
  let readScreens = world.createScreenReader();

  async function poll(changedAfter: number): Promise<number> {
    const table = readProcessTable(undefined, world.processes);
    const polled = [...watchers].map(([watcher, supervise]) => {
      const terminals = Promise.resolve().then(() => watcher.terminals(table));
      return { watcher, supervise, terminals };
    });

    async function readAll(): Promise<Map<number, Screen>> {
      const wanted = await Promise.all(polled.map(({ terminals }) => terminals.catch(() => [])));
      return wanted.some(({ length }) => length) ? readScreens(wanted.flat(), table) : new Map();
    }
    const screens = readAll();

    const readings = polled.map(({ watcher, supervise, terminals }) =>
      supervise(
        "panes",
        async () => {
          const [found] = await Promise.all([screens, terminals]);
          await watcher.hear(found, changedAfter);
          return true;
        },
        () => watcher.lose(changedAfter),
      ),
    );
    const hasFailed = (await Promise.all(readings)).includes(undefined);
    return Math.min(hasFailed ? SLOW_MS : Infinity, ...[...watchers.keys()].map((watcher) => watcher.pace()));
  }

  const polling = adaptivePoll(poll, clock, signal);
  return {
    /** Polls for the watcher until `until` is aborted. */
    add(watcher: PaneWatcher, supervise: Supervise, until: AbortSignal) {
      watchers.set(watcher, supervise);
      until.addEventListener("abort", () => watchers.delete(watcher));
      readScreens = world.createScreenReader([...watchers.keys()].flatMap(({ cue }) => cue ?? []).join("|"));
      return polling;
    },
  };
}

export type PanePoll = ReturnType<typeof createPanePoll>;

import { BRISK_MS, RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import { readProcessTable } from "../../system/processes";
import { createScreenReader, type Screen } from "../../terminals/screens";
import type { ObserverContext } from "../legacy";
import type { Adapter } from "./adapter";
import { FORM_CUE } from "./forms";
import type { ProcessList } from "./process-list";
import { isBusy, type Thread } from "./thread";
import { withoutActivity } from "./title";

const PLAN_MS = 750;
const FORM_MS = 700;
const SEARCH_MS = 900;

interface Options extends Pick<ObserverContext, "clock" | "report"> {
  adapter: Adapter;
  processList: ProcessList;
  /** A title has changed, so its terminal may have moved to another thread. */
  onRetitled(): void;
}

/** Returns a function that polls Codex's processes and panes once, and returns how soon to poll again. */
export function createSurvey({ adapter, processList, clock, report, onRetitled }: Options) {
  const readScreens = createScreenReader(FORM_CUE);
  let searchedAt = 0;
  let formsReadAt = -Infinity;
  let labels = "";

  function needsSearch(): boolean {
    const unmatched = adapter
      .threads()
      .filter((each) => !each.origin && !each.tui && (!each.abandoned || isBusy(each)));
    const isDue = clock.now() - searchedAt > SEARCH_MS;
    return !searchedAt || unmatched.some(({ claimedAt = 0 }) => isDue || claimedAt >= searchedAt);
  }

  return async function survey(changedAfter: number): Promise<number> {
    if (!adapter.threads().length) return Infinity;
    const search = needsSearch();
    if (search) searchedAt = clock.now();
    const table = readProcessTable();
    const programs = await processList.list(table, search);
    const tuis = programs.filter(({ role }) => role === "tui");
    const terminals = tuis.map(({ pid, start }) => ({ process: { pid, start }, env: {} }));
    const screens = await readScreens(terminals, table);
    const showsPlan = (pid: number) => screens.has(pid) && adapter.awaitingPlan(pid);
    // A form can follow a permission or another form with no change of title.
    const isFormDue = clock.elapsed() - formsReadAt >= FORM_MS;
    async function textOf(pid: number, screen: Screen): Promise<string | undefined> {
      if (showsPlan(pid)) return screen.text();
      if (!adapter.awaitingForm(pid)) return undefined;
      // Without the cue, the pane has nothing that concerns a form.
      if (!screen.cueLine) return "";
      if (!isFormDue) return undefined;
      formsReadAt = clock.elapsed();
      return screen.text();
    }
    const withScreens = programs.map(async (program) => {
      const screen = screens.get(program.pid);
      return { ...program, title: screen?.title, text: screen && (await textOf(program.pid, screen)) };
    });
    const seen = await Promise.all(withScreens);
    const last = labels;
    labels = seen.map(({ title = "" }) => withoutActivity(title)).join("\n");
    if (labels !== last) onRetitled();
    report(adapter.polled(seen, clock.now(), changedAfter, searchedAt));

    if (adapter.threads().some(hangsOnTitle)) return BRISK_MS;
    if (tuis.some(({ pid }) => showsPlan(pid))) return PLAN_MS;
    return adapter.threads().some((thread) => isBusy(thread) || adapter.isAsking(thread)) ? SLOW_MS : RESTING_MS;
  };
}

const hangsOnTitle = ({ status, activity, working }: Thread) => !status && activity && (working || activity !== "none");

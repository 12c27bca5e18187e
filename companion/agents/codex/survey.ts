import { BRISK_MS, RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import type { Screen } from "../../terminals/screens";
import type { AgentEvent, Track, View } from "../events";
import type { Host, PaneWatcher } from "../observer";
import type { Files } from "./files";
import { FORM_CUE, formsInPane } from "./forms";
import { createPaneMatcher, titleOf, type Tui } from "./pane-matching";
import type { ProcessList } from "./process-list";
import type { Program } from "./programs";
import type { Thread } from "./thread";
import { DRAW_MS, withoutActivity } from "./title";

const PLAN_MS = 750;
const FORM_MS = 700;
const SEARCH_MS = 900;
/** The plan dialog's heading, without spaces, since a narrow pane wraps it. */
const PLAN_DIALOG = "Implementthisplan?";

const planIn = ({ requests }: View) => requests.find(({ kind }) => kind === "plan");

/** Without the daemon, only the pane tells what the title's "Action Required" is for. */
const mayShowForm = ({ turn, daemon, title }: Thread) => turn.usesMcp && !daemon.status && title.activity === "waiting";

const hangsOnTitle = ({ daemon, title: { activity }, turn }: Thread) =>
  !daemon.status && activity && (turn.isOpen || activity !== "none");

/** Finds Codex's TUIs and daemons, and reads the panes. `onRetitled`: some TUI may have moved to another thread. */
export function createSurvey(host: Host<Thread>, processList: ProcessList, files: Files, onRetitled: () => void) {
  const { clock } = host;
  const matchPanes = createPaneMatcher();
  const threads = () => host.tracks().map(({ follower }) => follower);
  /** The programs that the poll under way has found, unless it has nothing to do with Codex. */
  let found: Program[] | undefined;
  let isStarted = false;
  let searchedAt = 0;
  let formsReadAt = -Infinity;
  let labels = "";
  let showsPlan = false;

  /** An editor's server and `codex exec` have no TUI to be found. */
  const needsPane = (thread: Thread) => thread.needsPane() && (processList.kindOf(thread.owner) ?? "tui") === "tui";

  function needsSearch(): boolean {
    const unmatched = threads()
      .filter((thread) => needsPane(thread) && !thread.placement.tui)
      .filter((thread) => !thread.placement.isAbandoned || thread.isBusy());
    const isDue = clock.now() - searchedAt > SEARCH_MS;
    return !searchedAt || unmatched.some(({ placement }) => isDue || placement.claimedAt >= searchedAt);
  }

  /** The core watches only the processes that have a row. */
  const hasExitedUnlisted = ({ pid, view }: Track) => !view().isListed && !!pid && !host.processes.exists(pid);

  async function textOf(pid: number, screen: Screen): Promise<string | undefined> {
    const mayBeShown = host.tracks().filter(({ follower }) => (follower.placement.tui?.pid ?? pid) === pid);
    if (mayBeShown.some(({ view }) => planIn(view()))) {
      showsPlan = true;
      return screen.text();
    }
    if (!mayBeShown.some(({ follower }) => mayShowForm(follower))) return undefined;
    // Without the cue, the pane has nothing that concerns a form.
    if (!screen.cueLine) return "";
    // A form can follow a permission or another form with no change of title.
    if (clock.elapsed() - formsReadAt < FORM_MS) return undefined;
    formsReadAt = clock.elapsed();
    return screen.text();
  }

  function place(tuis: Tui[], now: number) {
    const all = threads();
    for (const thread of all) if (thread.isBusy()) thread.placement.noteWork(now);
    // Match a thread only once its runner is known, and after a process search that could have found its TUI.
    const isReady = ({ owner, home, placement }: Thread) =>
      placement.tui ?? owner ?? (home && placement.claimedAt <= searchedAt);
    const candidates = all.filter(needsPane).filter(isReady);
    const sides = all.filter(({ sideOf }) => sideOf);
    for (const thread of candidates) thread.sides = sides.filter((side) => side.shownAs() === thread);
    matchPanes(candidates, tuis, now);
  }

  /** Ties the row of a thread in the daemon to the daemon's process, which only its hooks would name otherwise. */
  function findDaemon({ id, home, owner, daemon, placement }: Thread, programs: Program[]) {
    // A daemon whose environment is hidden may be that of any home.
    const [own, another] = programs.filter((each) => each.role === "daemon" && (each.home ?? home) === home);
    daemon.noteSearch(!!own || programs.some(({ pid }) => pid === daemon.loss?.pid));
    const runsInDaemon = !owner && (daemon.status ?? placement.tui);
    // The lost daemon may be exiting, which would end the row.
    if (!runsInDaemon || !own || another || own.pid === daemon.loss?.pid) return;
    host.enter({ conversation: id, role: "server", process: { pid: own.pid, start: own.start }, isAside: true });
    daemon.regain();
  }

  function readPane(thread: Thread, view: View, tui: (Tui & { text?: string }) | undefined, now: number): AgentEvent[] {
    const title = tui && titleOf(thread, tui, now);
    thread.title.read(title, thread, now);
    const text = thread.sides.length && !title ? undefined : tui?.text;
    if (text === undefined) return [];
    const forms = mayShowForm(thread) ? formsInPane(text, view) : [];
    // "No" and Esc on the plan dialog fire no event. Only the pane's text shows that the dialog has gone.
    const plan = planIn(view);
    if (!plan) return forms;
    const isShown = text.replace(/\s/g, "").includes(PLAN_DIALOG);
    if (isShown && !plan.announcesEnd)
      return [{ type: "request-opened", request: { ...plan, announcesEnd: true } }, ...forms];
    if (isShown || now - plan.at <= DRAW_MS) return forms;
    return [{ type: "request-closed", key: plan.key }, { type: "noted", notes: { isViewed: true } }, ...forms];
  }

  const watcher: PaneWatcher = {
    cue: FORM_CUE,

    async terminals(table) {
      found = undefined;
      if (!isStarted) return [];
      for (const track of host.tracks().filter(hasExitedUnlisted)) track.end("process table");
      // A rollout may have appeared, or a file event been lost.
      for (const track of host.tracks()) files.read(track);
      if (!host.tracks().length) return [];
      const search = needsSearch();
      if (search) searchedAt = clock.now();
      found = await processList.list(table, search);
      return found.filter(({ role }) => role === "tui").map(({ pid, start }) => ({ process: { pid, start }, env: {} }));
    },

    async hear(screens, changedAfter) {
      const programs = found;
      showsPlan = false;
      if (!programs) return;
      async function withScreen(tui: Program) {
        const screen = screens.get(tui.pid);
        return { ...tui, title: screen?.title, text: screen && (await textOf(tui.pid, screen)) };
      }
      const tuis = await Promise.all(programs.filter(({ role }) => role === "tui").map(withScreen));
      const last = labels;
      labels = tuis.map(({ title = "" }) => withoutActivity(title)).join("\n");
      if (labels !== last) onRetitled();

      const now = clock.now();
      place(tuis, now);
      for (const { follower: thread, view, report } of host.tracks()) {
        findDaemon(thread, programs);
        const tui = tuis.find(({ pid }) => pid === thread.placement.tui?.pid);
        report(thread.news(readPane(thread, view(), tui, now)), "terminal", changedAfter);
      }
    },

    lose(changedAfter) {
      for (const { follower, report } of host.tracks()) {
        follower.title.lose();
        report(follower.news(), "terminal", changedAfter);
      }
    },

    pace() {
      const tracks = host.tracks();
      if (!tracks.length) return Infinity;
      if (threads().some(hangsOnTitle)) return BRISK_MS;
      if (showsPlan) return PLAN_MS;
      return tracks.some(({ follower, view }) => follower.isBusy() || view().requests.length) ? SLOW_MS : RESTING_MS;
    },
  };

  const poll = host.watchPanes(watcher);
  return {
    /** Call it once every thread is known: one that is matched sooner may be given the TUI of another. */
    async start() {
      isStarted = true;
      await poll.afresh();
    },
    now: () => isStarted && poll.now(),
    hurry: () => isStarted && poll.hurry(),
  };
}

export type Survey = ReturnType<typeof createSurvey>;

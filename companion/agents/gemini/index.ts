import { basename } from "node:path";
import type { Session } from "../../sessions/session";
import { adaptivePoll, BRISK_MS, RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import { isTerminalDevice, processes } from "../../system/processes";
import { createScreenReader, type Screen } from "../../terminals/screens";
import type { Agent } from "../agent";
import { callerOf, type Caller } from "../kit/caller";
import { createDialogReader, DIALOG_POLL_MS, dialogIn, showsScreenDialog } from "../kit/screen-dialogs";
import { createAdapter, isEnding } from "./adapter";
import { launchRule, PROGRAM } from "./command-line";
import { CUE, DIALOGS } from "./dialogs";
import { install } from "./install";
import { hidesTitle } from "./settings";
import { exchangeIn } from "./transcript";

export const gemini: Agent = {
  name: "gemini",
  label: "Gemini CLI",
  program: "gemini",
  npmPackage: "@google/gemini-cli",
  testedVersions: [{ from: "0.72.0", to: "0.72.0" }],
  install,
  launchRule,
  variables: ["GEMINI_CLI_HOME"],
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],

  async observe(context) {
    const { sessions, clock, report, supervise, signal } = context;
    const adapter = createAdapter(context, hidesTitle);
    const readScreens = createScreenReader(CUE);
    const dialogs = createDialogReader((text) => dialogIn(text, DIALOGS), clock);
    const piped = new Set<string>();
    const own = () => sessions.all().filter(({ facts }) => facts.agent === "gemini" && facts.process);

    const panes = adaptivePoll(readPanes, clock, signal);

    async function readPanes(changedAfter: number): Promise<number> {
      let screens = new Map<number, Screen>();
      const screenOf = ({ facts }: Session) => screens.get(facts.process?.pid ?? 0);
      function readDialogs(session: Session) {
        const screen = screenOf(session);
        return screen ? dialogs.read(session, screen, isEnding(session, screen.title)) : [];
      }
      async function read() {
        screens = await readScreens(own().flatMap(({ facts }) => facts.terminal ?? []));
        const found = (await Promise.all(own().map(readDialogs))).flat();
        report([...found, ...own().flatMap((each) => adapter.title(each, screenOf(each)?.title, changedAfter))]);
      }
      await supervise("panes", read, () => own().flatMap((each) => adapter.title(each, undefined, changedAfter)));
      return pace();
    }

    function pace(): number {
      const isActive = ({ witness }: Session) => witness && witness.state !== "idle";
      if (own().some((each) => isActive(each) && !showsScreenDialog(each))) return BRISK_MS;
      if (own().some(showsScreenDialog)) return DIALOG_POLL_MS;
      const inPanes = own().filter(({ witness, facts }) => witness || facts.terminal?.env.TMUX);
      // A session that is at work has lost its witness, which may be back at the next poll.
      if (inPanes.some(({ witness, shown }) => !witness && shown?.state !== "idle")) return SLOW_MS;
      return inPanes.length ? RESTING_MS : Infinity;
    }

    await panes.now();
    return {
      forget(session) {
        adapter.forget(session);
        dialogs.forget(session);
      },
      activity: adapter.activity,
      recall: ({ facts }) => exchangeIn(facts.transcript),
      async hook(hook) {
        const caller = await callerOf(hook.parent);
        if (caller && hook.event === "SessionStart" && (await readsNoTerminal(caller)))
          piped.add(caller.start + caller.pid);
        report(adapter.hook(hook, caller && { ...caller, isPiped: piped.has(caller.start + caller.pid) }));
        if (caller && hook.event === "SessionEnd") piped.delete(caller.start + caller.pid);
        panes.hurry();
      },
    };
  },
};

/** As in `echo hi | gemini`, which runs headless with no flag to say so. */
async function readsNoTerminal({ pid, args }: Caller): Promise<boolean> {
  if (!args.some((arg) => PROGRAM.test(basename(arg)))) return false;
  const { input } = await processes.openFiles(pid);
  return input !== undefined && !isTerminalDevice(input);
}

import type { Jump } from "../../shared/methods";
import type { Problem } from "../../shared/protocol";
import type { Terminal } from "../sessions/evidence";
import type { Services } from "../config/services";
import { createEditorWindows } from "../editors/windows";
import type { ProcessTable } from "../system/processes";
import { createAutomation, type Grants, type RunScript } from "./automation";
import type { Level } from "./driver";
import { editorTerminal } from "./drivers/editor-terminal";
import { jump, revealTab, routeTo, travel } from "./jump";
import {
  bookmarksForOpening,
  findOpener,
  inheritedVariables,
  openInTerminal,
  openInTmux,
  type TmuxWindow,
} from "./open";
import type { AgentApp, JumpSubject } from "./place";
import { isOn, type Trip } from "./trip";
import { isInView } from "./view";
import { createWayBack } from "./way-back";

/** Jumps to one session, or checks whether it is in view. */
export interface JumpTarget {
  jump(trip: Trip): Promise<Jump>;
  previewJump(): Promise<Jump>;
  /** Whether the user, who has just asked for a jump, is on this session already. */
  isCurrent(trip: Trip): Promise<boolean>;
  /**
   * Several checks can share one reading of the process table. The user must have given input within `inputMs`, or with
   * none, must not be away. Where the view is only inferred, as in an editor, that takes a sign later than `since`.
   */
  isInView(table?: ProcessTable, inputMs?: number, since?: number): Promise<boolean>;
}

/** Everything that the companion does with terminals. */
export function createTerminals(
  stored: { grants: Grants; usualTerminal?: string },
  { config, problems, save }: Services,
  apps: AgentApp[] = [],
) {
  function onGrants(problem?: Problem) {
    problems.set("grants", problem);
    save();
  }
  const editorWindows = createEditorWindows();
  const automation = createAutomation(stored.grants, onGrants, editorWindows.list);
  problems.set("grants", automation.problem());

  let usual = stored.usualTerminal;

  function chosen(): string {
    if (config().terminal !== "auto") return config().terminal;
    // Beckon starts no editor, so one that has been closed gives way to the default.
    const isClosed = usual === editorTerminal.opener?.name && !editorWindows.list().length;
    return usual && !isClosed ? usual : "auto";
  }

  async function noteUsual(terminal: Terminal) {
    const found = await findOpener(terminal, automation);
    if (!found || found === usual) return;
    usual = found;
    save();
  }

  function jumpTarget(subject: JumpSubject): JumpTarget {
    const target = { ...subject, app: apps.find(({ surface }) => surface === subject.surface?.id) };
    // A target serves one trip, in which the check and the jump share a route.
    let found: Promise<Level[] | Jump> | undefined;
    const route = (trip: Trip) => (found ??= routeTo(target, trip.table, trip.automation));
    return {
      jump: async (trip) => revealTab(target, await travel(await route(trip), trip)),
      previewJump: () => jump(target, automation, "preview"),
      isCurrent: (trip) =>
        route(trip).then((levels) => Array.isArray(levels) && !target.isInHiddenTab && isOn(levels, trip)),
      isInView: (table = target.table, inputMs = config()["alerts.awaySeconds"] * 1000, since) =>
        isInView({ ...target, table }, automation, inputMs, since),
    };
  }

  return {
    editorWindows,
    grants: automation.grants,
    usual: () => usual,
    noteUsual,
    jumpTarget,
    createWayBack: () => createWayBack(automation.orIn),
    bookmarksForOpening: () => bookmarksForOpening(chosen()),
    openInTmux: (window: TmuxWindow, candidates: Terminal[], inClient?: RunScript) =>
      openInTmux(window, candidates, automation.orIn(inClient)),
    inheritedVariables: (candidates: Terminal[]) => inheritedVariables(candidates, automation),
    open: (command: string, inClient?: RunScript, folder?: string) =>
      openInTerminal(command, chosen(), automation.orIn(inClient), folder),
  };
}

export type Terminals = ReturnType<typeof createTerminals>;

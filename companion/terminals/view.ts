import { readProcessTable, type ProcessTable } from "../system/processes";
import type { Automation } from "./automation";
import type { Level } from "./driver";
import { locate } from "./locate";
import type { JumpSubject, Share, Subject } from "./place";
import { isPresent } from "./presence";
import { MAX_DEPTH, surround } from "./route";

/** Checks that share a reading of the process table are of one moment, so they share every other answer too. */
const answersAt = new WeakMap<ProcessTable, Map<string, Promise<unknown>>>();

function shareAt(table: ProcessTable): Share {
  const answers = answersAt.get(table) ?? new Map<string, Promise<unknown>>();
  answersAt.set(table, answers);
  return <T>(question: string, ask: () => Promise<T>) => {
    if (!answers.has(question)) answers.set(question, ask());
    return answers.get(question) as Promise<T>;
  };
}

/** Whether someone is looking at this very session: its pane, in its tab, in the front window. False when unsure. */
export async function isInView(
  { terminal, cwd, title, overSsh, isInHiddenTab, table = readProcessTable() }: JumpSubject,
  automation: Automation,
  awayMs: number,
  since?: number,
): Promise<boolean> {
  const share = shareAt(table);
  const peek: Automation["peek"] = (app, ...script) => share(script.join(), () => automation.peek(app, ...script));

  async function isShown(subject: Subject, depth: number): Promise<boolean> {
    const place = await locate({ ...subject, overSsh, share }, table);
    // A session in a nested tty, such as vim's terminal, may be hidden even when the tab is in front.
    const isBare = !place.lineage[0] || (!!place.tty && place.tty === place.lineage[0].tty);
    if (!isBare) return false;
    const { pane, tab, window } = await surround(place, { ...automation, peek });
    if (pane) {
      for (const viewer of depth > 1 ? (pane.viewers ?? []) : []) if (await isShown(viewer, depth - 1)) return true;
      return false;
    }
    // The machine at the other end answers for its own tab and screen.
    if (tab && "sshPort" in tab) return isInFront(tab);
    if (tab && "knowsWindow" in tab) return (await isInFront(tab, since)) && isPresent(place, awayMs);
    const isExact = tab ?? (window && "isWhole" in window && window.isWhole);
    return !!isExact && (await isInFront(window)) && (!tab || (await isInFront(tab))) && isPresent(place, awayMs);
  }
  return !!terminal && !terminal.missing && !isInHiddenTab && isShown({ ...terminal, cwd, title }, MAX_DEPTH);
}

const isInFront = async (level?: Level, since?: number) =>
  !!level && "reach" in level && !!(await level.isInFront?.(since));

import { isLookingAt } from "../../editors/attention";
import { firstAlive, type EditorWindow } from "../../editors/windows";
import type { Outcome } from "../../system/run";
import type { Driver } from "../driver";
import { appOf, bringForward, editorBookmark, isLeftToDesktop, showTerminal, windowWith } from "../editor-window";
import { isWithin, upToOwner, type Place } from "../place";

/** A terminal of VS Code or of a fork, in a window that has Beckon's extension. */
export const editorTerminal: Driver = {
  layer: "terminal",
  opener: { name: "editor", inEditor: openTerminal },
  bookmark: () => editorBookmark,
  async find(place, { editorWindows }) {
    const shell = findEditorShell(place, editorWindows());
    const window = shell && (await windowWith(shell.pid, editorWindows()));
    if (!shell || !window) return undefined;
    const { pid, tty } = shell;
    return {
      reach: "pane",
      name: `its terminal in ${appOf(window)}`,
      raises: !isLeftToDesktop(window),
      knowsWindow: true,
      bookmark: { ...editorBookmark, ownId: () => `${pid}` },
      focus: () => showTerminal(window, pid),
      async isInFront(since) {
        const view = await place.share(`editor ${window.description.pid}`, () => window.ask({ do: "look" }));
        return !!view && isLookingAt(pid, tty, view, since);
      },
    };
  },
};

/** The shell of the editor's terminal that a place is in. */
export function findEditorShell(place: Place, windows: EditorWindow[]) {
  return upToOwner(place).find(({ pid }) => windows.some(({ description }) => description.terminals.includes(pid)));
}

/** Opens in a window that has the folder, or else in the one that was used last. */
async function openTerminal(command: string, windows: EditorWindow[], folder = ""): Promise<Outcome> {
  const hasFolder = ({ description }: EditorWindow) =>
    Number(description.folders.some((root) => isWithin(folder, root)));
  const alive = await firstAlive(windows.toSorted((a, b) => hasFolder(b) - hasFolder(a)));
  if (!alive) return { ok: false, error: "no editor with Beckon's extension is open" };
  const opened = await bringForward(alive.window, { do: "open-terminal", command });
  return opened.ok ? { ok: true, stdout: "" } : opened;
}

// Moving an editor's window, through Beckon's extension in it.
import type { EditorRequest, View } from "../../shared/editor";
import { excerpt } from "../../shared/text";
import { lastSeenInTerminal } from "../editors/attention";
import { firstAlive, type EditorWindow } from "../editors/windows";
import { probe, readProcessTable } from "../system/processes";
import { run } from "../system/run";
import { becomesTrue } from "../system/wait";
import type { Automation } from "./automation";
import type { Attempt, Bookmark, Spot } from "./driver";
import { bundleOf } from "./drivers/mac-app";
import { mustGetNoFolder } from "./drivers/project-windows";

/** A window on another desktop takes the focus only once it has slid into view. */
const SETTLE_MS = 1500;

export const appOf = ({ description }: EditorWindow): string => excerpt(description.app, 40);

/** On Linux a window that cannot raise itself is left to the desktop's driver. */
export const isLeftToDesktop = ({ description: { canRaise, isRemote } }: EditorWindow): boolean =>
  process.platform === "linux" && !canRaise && !isRemote;

/** Has the window do something, and raises it. It is confirmed if the window has the focus, and `hasArrived`. */
export async function bringForward(
  window: EditorWindow,
  request: EditorRequest,
  hasArrived: (view: View) => boolean = () => true,
): Promise<Attempt> {
  const view = await window.ask(request);
  if (!view) return { ok: false, error: `${appOf(window)} did not answer` };
  const isThere = hasArrived(view) || (await comesToShow(window, hasArrived));
  const isInFront = view.isFocused || (await raise(window));
  if (!isThere) return { ok: true, confirmed: false, remark: `${appOf(window)} did not select it` };
  if (isInFront || isLeftToDesktop(window)) return { ok: true, confirmed: isInFront };
  return { ok: true, confirmed: false, remark: "its window did not come to the front" };
}

export const showTerminal = (window: EditorWindow, pid: number): Promise<Attempt> =>
  bringForward(window, { do: "show-terminal", pid }, ({ activeTerminal }) => activeTerminal === pid);

async function raise(window: EditorWindow): Promise<boolean> {
  const takesFocus = () => comesToShow(window, ({ isFocused }) => isFocused);
  if (window.description.canRaise && (await window.ask({ do: "raise" })) && (await takesFocus())) return true;
  return (await openRootAgain(window)) && takesFocus();
}

/** On macOS, opening a window's own root raises that window. Failing that, only the application is raised. */
async function openRootAgain({ description: { app, pid, root, isRemote } }: EditorWindow): Promise<boolean> {
  if (process.platform !== "darwin" || isRemote) return false;
  const [host] = await readProcessTable().lineage({ pid });
  const bundle = bundleOf(host);
  if (!bundle) return false;
  const open = async (...paths: string[]) => (await run("open", ["-a", bundle, ...paths])).ok;
  return (!!root && !mustGetNoFolder(app) && (await open(root))) || open();
}

function comesToShow(window: EditorWindow, isWanted: (view: View) => boolean): Promise<boolean> {
  async function look() {
    const view = await window.ask({ do: "look" });
    return !!view && isWanted(view);
  }
  return becomesTrue(look, SETTLE_MS);
}

/** The terminal or the text that the user was in, in whichever window they used last. */
export const editorBookmark: Bookmark = {
  key: "editor",
  async read({ editorWindows }) {
    const { window, view } = (await firstAlive(editorWindows().slice(0, 1))) ?? {};
    if (!window || !view) return undefined;
    const pid = view.activeTerminal;
    return pid && (await isInTerminal(pid, view)) ? terminalSpot(window, pid) : textSpot(window);
  },
};

async function isInTerminal(pid: number, view: View): Promise<boolean> {
  // Finding the tty starts a program on macOS, and it is seldom needed.
  if (lastSeenInTerminal(view) !== undefined) return true;
  const shell = await probe({ pid });
  return typeof shell === "object" && lastSeenInTerminal(view, shell.tty) !== undefined;
}

function terminalSpot(left: EditorWindow, pid: number): Spot {
  const name = `your terminal in ${appOf(left)}`;
  async function restore({ editorWindows }: Automation): Promise<Attempt> {
    const window = await windowWith(pid, editorWindows());
    return window ? showTerminal(window, pid) : { ok: false, error: `${name} is gone` };
  }
  return { id: `${pid}`, reach: "pane", name, restore };
}

const textSpot = (window: EditorWindow): Spot => ({
  id: `text ${window.description.pid}`,
  reach: "tab",
  name: `your tab in ${appOf(window)}`,
  restore: () => bringForward(window, { do: "show-text" }),
});

/** After a reload, the extension from before it may still list the terminal. */
export async function windowWith(terminal: number, windows: EditorWindow[]): Promise<EditorWindow | undefined> {
  const listing = windows.filter(({ description }) => description.terminals.includes(terminal));
  return listing.length > 1 ? (await firstAlive(listing))?.window : listing[0];
}

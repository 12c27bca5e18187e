import * as vscode from "vscode";
import type { View } from "../../../shared/editor";
import type { Terminals } from "./terminals";

/** A new terminal becomes active before its panel has taken its room. */
const LAYOUT_MS = 300;

/** For this long after its start, a window may be restoring its terminals. */
const RESTORE_MS = 30_000;
/** The editor tells that a terminal has closed, and which is active instead, within this time and in either order. */
const CLOSE_MS = 1000;

const BY_USER = [vscode.TextEditorSelectionChangeKind.Keyboard, vscode.TextEditorSelectionChangeKind.Mouse];

/** Gathers the signs of where the user is, since the editor does not say whether a terminal is on the screen. */
export function followView(terminals: Terminals, subscriptions: vscode.Disposable[]) {
  const startedAt = Date.now();
  let shownAt = 0;
  let editedAt = 0;
  let heightWhenShown = Infinity;
  let grown = { growth: 0, grownAt: 0 };
  let lastTab = activeTab();
  let active = vscode.window.activeTerminal;
  let previous: vscode.Terminal | undefined;

  /** The editor also makes a terminal active by itself: in place of one that has exited, and when it restores them. */
  function noteActive(terminal?: vscode.Terminal) {
    previous = active;
    active = terminal;
    const isSwitch = !!previous && !!terminals.activePid();
    const mayBeRestored = !isSwitch && Date.now() - startedAt < RESTORE_MS;
    noteShown();
    if (previous?.exitStatus || mayBeRestored) shownAt = 0;
  }

  function noteClosed(terminal: vscode.Terminal) {
    if (terminal === previous && Date.now() - shownAt < CLOSE_MS) shownAt = 0;
  }

  function noteShown() {
    shownAt = Date.now();
    heightWhenShown = Infinity;
    grown = { growth: 0, grownAt: 0 };
    void noteHeight();
    setTimeout(noteHeight, LAYOUT_MS);
  }

  async function noteHeight() {
    const height = await measureTabs();
    heightWhenShown = Math.min(heightWhenShown, height ?? Infinity);
  }

  function noteEdited() {
    editedAt = Date.now();
  }

  function noteTab() {
    const tab = activeTab();
    if (tab && tab !== lastTab && !isTerminalTab(tab)) noteEdited();
    lastTab = tab;
  }

  /** It waits for the window itself, since an extension can outlive its window and go on with what it last knew. */
  async function read(): Promise<View> {
    const height = await measureTabs();
    const isInTab = isTabOf(vscode.window.activeTerminal);
    const growth = isInTab ? 0 : Math.max(0, (height ?? 0) - heightWhenShown);
    if (growth !== grown.growth) grown = { growth, grownAt: Date.now() };
    return {
      isFocused: vscode.window.state.focused,
      activeTerminal: terminals.activePid(),
      shownAt,
      editedAt,
      ...grown,
    };
  }

  subscriptions.push(
    vscode.window.onDidChangeActiveTerminal(noteActive),
    vscode.window.onDidCloseTerminal(noteClosed),
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => kind && BY_USER.includes(kind) && noteEdited()),
    vscode.window.tabGroups.onDidChangeTabs(noteTab),
    vscode.window.tabGroups.onDidChangeTabGroups(noteTab),
  );
  return { read, noteShown, noteEdited };
}

export type Viewer = ReturnType<typeof followView>;

const activeTab = () => vscode.window.tabGroups.activeTabGroup.activeTab;

const isTerminalTab = (tab?: vscode.Tab) => tab?.input instanceof vscode.TabInputTerminal;

/** A tab does not say which terminal it holds, so the name must do. */
export const isTabOf = (terminal?: vscode.Terminal): boolean =>
  isTerminalTab(activeTab()) && activeTab()?.label === terminal?.name;

/** The height of the area of the tabs. The editor tells it only while that area is not split. */
export async function measureTabs(): Promise<number | undefined> {
  const { groups } = await vscode.commands.executeCommand<{ groups: { size?: number }[] }>("vscode.getEditorLayout");
  return groups.length === 1 ? groups[0]?.size : undefined;
}

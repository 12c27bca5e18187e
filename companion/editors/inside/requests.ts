import * as vscode from "vscode";
import type { EditorRequest } from "../../../shared/editor";
import { showConversation } from "./panels";
import type { Terminals } from "./terminals";
import { isTabOf, measureTabs, type Viewer } from "./view";

export const RAISE_WINDOW = "workbench.action.focusWindow";
const FOCUS_TABS = "workbench.action.focusActiveEditorGroup";

export async function carryOut(request: EditorRequest, terminals: Terminals, view: Viewer): Promise<void> {
  switch (request.do) {
    case "look":
      return;
    case "show-terminal":
      await showTerminal(terminals.find(request.pid));
      return view.noteShown();
    case "show-text":
      await vscode.commands.executeCommand(FOCUS_TABS);
      return view.noteEdited();
    case "raise":
      return vscode.commands.executeCommand(RAISE_WINDOW);
    case "show-conversation":
      return showConversation(request.surface, request.conversation);
    case "open-terminal":
      return openTerminal(request.command);
  }
}

/** A maximized panel stays over a terminal that is a tab, and keeps the keyboard, until that tab is opened as one. */
async function showTerminal(terminal?: vscode.Terminal) {
  terminal?.show();
  // Once the window has answered this, it has told of the tab that came forward.
  await measureTabs();
  if (!isTabOf(terminal)) return;
  const index = vscode.window.tabGroups.activeTabGroup.tabs.findIndex(({ isActive }) => isActive);
  await vscode.commands.executeCommand("workbench.action.openEditorAtIndex", index);
  terminal?.show();
}

/** As the terminal's own program, the command would run again when the editor restores its terminals. */
function openTerminal(command: string) {
  // Microsoft's Python extensions send Ctrl-C and a command to each new terminal, unless it was created hidden.
  const terminal = vscode.window.createTerminal({ hideFromUser: true });
  terminal.sendText(command);
  terminal.show();
}

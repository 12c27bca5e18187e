import * as vscode from "vscode";
import type { Description } from "../../../shared/editor";
import { usableSurfaces } from "./panels";
import { RAISE_WINDOW } from "./requests";
import type { Terminals } from "./terminals";

/** What the companion needs in order to choose a window without asking each. It changes only when the user acts. */
export async function followDescription(terminals: Terminals, subscriptions: vscode.Disposable[]) {
  const canRaise = (await vscode.commands.getCommands(true)).includes(RAISE_WINDOW);
  const changes = new vscode.EventEmitter<void>();
  let wasFocused = vscode.window.state.focused;
  let focusedAt = wasFocused ? Date.now() : 0;

  /** The same event also says that the user has been idle for a minute. */
  function noteFocus({ focused }: vscode.WindowState) {
    const isGained = focused && !wasFocused;
    wasFocused = focused;
    if (!isGained) return;
    focusedAt = Date.now();
    changes.fire();
  }

  function read(): Description {
    const { workspaceFile, workspaceFolders = [] } = vscode.workspace;
    const root = workspaceFile ?? workspaceFolders[0]?.uri;
    return {
      type: "description",
      app: vscode.env.appName,
      pid: process.pid,
      terminals: terminals.pids(),
      folders: workspaceFolders.map(({ uri }) => uri.fsPath),
      root: root?.scheme === "file" ? root.fsPath : undefined,
      isRemote: !!vscode.env.remoteName,
      canRaise,
      surfaces: usableSurfaces(),
      focusedAt,
    };
  }

  const announce = () => changes.fire();
  subscriptions.push(
    changes,
    terminals.onChange(announce),
    vscode.workspace.onDidChangeWorkspaceFolders(announce),
    vscode.extensions.onDidChange(announce),
    vscode.window.onDidChangeWindowState(noteFocus),
  );
  return { read, onChange: changes.event };
}

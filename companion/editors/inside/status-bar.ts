import * as vscode from "vscode";
import type { MessageToWindow } from "../../../shared/editor";

const REMARK_MS = 6000;

export function createStatusBar(subscriptions: vscode.Disposable[]) {
  const item = vscode.window.createStatusBarItem("count", vscode.StatusBarAlignment.Left);
  item.name = "Beckon";
  item.tooltip = "Beckon: Jump to Waiting Agent";
  item.command = "beckon.next";
  let expiry: NodeJS.Timeout | undefined;

  function hide() {
    clearTimeout(expiry);
    item.hide();
  }

  function showCount({ text, isUrgent, lastsMs }: Extract<MessageToWindow, { type: "count" }>) {
    if (!text) return hide();
    item.text = `$(hubot) ${text}`;
    item.backgroundColor = isUrgent ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
    clearTimeout(expiry);
    expiry = setTimeout(hide, lastsMs);
  }

  /** In a status bar, `$(name)` would be drawn as an icon. */
  const remark = (text: string) => vscode.window.setStatusBarMessage(text.replaceAll("$(", "\\$("), REMARK_MS);

  subscriptions.push(item, { dispose: hide });
  return { showCount, hide, remark };
}

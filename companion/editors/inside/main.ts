// Beckon's extension for VS Code and its forks. Each window runs a copy.
import * as vscode from "vscode";
import type { MessageToWindow } from "../../../shared/editor";
import { followDescription } from "./description";
import { openLink } from "./link";
import { carryOut } from "./requests";
import { createStatusBar } from "./status-bar";
import { followTerminals } from "./terminals";
import { followView } from "./view";

export async function activate({ subscriptions }: vscode.ExtensionContext): Promise<void> {
  const statusBar = createStatusBar(subscriptions);
  const terminals = followTerminals(subscriptions);
  const view = followView(terminals, subscriptions);
  const description = await followDescription(terminals, subscriptions);
  const describe = () => link.send(description.read());
  const link = openLink({ onOpen: describe, onMessage: hear, onClose: statusBar.hide }, subscriptions);
  description.onChange(describe);

  async function hear(message: MessageToWindow) {
    if (message.type === "count") statusBar.showCount(message);
    if (message.type === "remark") statusBar.remark(message.text);
    if (message.type !== "request") return;
    const before = await view.read();
    if (Date.now() > message.until) return;
    const isLook = message.request.do === "look";
    await carryOut(message.request, terminals, view);
    link.send({ type: "reply", id: message.id, view: isLook ? before : await view.read() });
  }

  for (const to of ["next", "back"] as const) {
    const jump = () => link.send({ type: "jump", to }) || statusBar.remark("Beckon is not running");
    subscriptions.push(vscode.commands.registerCommand(`beckon.${to}`, jump));
  }
}

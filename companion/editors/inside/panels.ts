import * as vscode from "vscode";

/** How an agent's own extension is made to show a conversation that it runs: by a command, or by a link. */
type Panel = {
  /** What the agent reports as its surface when this extension runs it. */
  surface: string;
  extension: string;
  /** An earlier version of the extension may open a second copy of the conversation. */
  since?: string;
} & ({ command: string; argsAfterId: unknown[] } | { pathBeforeId: string });

/** The build fills this in from each agent's panel.json, so the companion cannot have any other command run. */
declare const PANELS: Panel[];

function isUsable({ extension, since = "0" }: Panel): boolean {
  const manifest = vscode.extensions.getExtension(extension)?.packageJSON as { version: string } | undefined;
  return !!manifest && manifest.version.localeCompare(since, "en", { numeric: true }) >= 0;
}

export const usableSurfaces = (): string[] => PANELS.filter(isUsable).map(({ surface }) => surface);

export async function showConversation(surface: string, id: string): Promise<void> {
  const panel = PANELS.filter(isUsable).find((each) => each.surface === surface);
  if (!panel) return;
  if ("command" in panel) {
    const rest = panel.argsAfterId.map((arg) => arg ?? undefined);
    return vscode.commands.executeCommand(panel.command, id, ...rest);
  }
  const link = vscode.Uri.parse(`${vscode.env.uriScheme}://${panel.extension}${panel.pathBeforeId}${id}`);
  // The external form of the link names this window. The editor may ask for consent, which is not waited for.
  void vscode.env.openExternal(await vscode.env.asExternalUri(link));
}

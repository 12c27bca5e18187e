import * as vscode from "vscode";

/** The window's terminals, by the pids of their shells. */
export function followTerminals(subscriptions: vscode.Disposable[]) {
  const pids = new Map<vscode.Terminal | undefined, number>();
  const changes = new vscode.EventEmitter<void>();

  /** After a reload a pid can stay unknown for long, so each is awaited by itself. A terminal with no process has -1. */
  async function learn(terminal: vscode.Terminal) {
    const pid = await terminal.processId;
    if (!pid || pid < 0 || terminal.exitStatus || pid === pids.get(terminal)) return;
    pids.set(terminal, pid);
    changes.fire();
  }

  function forget(terminal: vscode.Terminal) {
    if (pids.delete(terminal)) changes.fire();
  }

  vscode.window.terminals.forEach(learn);
  subscriptions.push(
    changes,
    vscode.window.onDidOpenTerminal(learn),
    vscode.window.onDidCloseTerminal(forget),
    // A terminal that is relaunched gets a new shell, and no event says so.
    vscode.window.onDidChangeTerminalState(learn),
    vscode.window.onDidChangeActiveTerminal((terminal) => terminal && learn(terminal)),
  );
  return {
    pids: () => [...pids.values()],
    activePid: () => pids.get(vscode.window.activeTerminal),
    find: (pid: number) => vscode.window.terminals.find((terminal) => pids.get(terminal) === pid),
    onChange: changes.event,
  };
}

export type Terminals = ReturnType<typeof followTerminals>;

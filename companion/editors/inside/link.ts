import { once } from "node:events";
import { request } from "node:http";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { backoff, keepConnected } from "../../../shared/backoff";
import type { MessageToWindow, WindowMessage } from "../../../shared/editor";
import { EDITOR_ROUTE } from "../../../shared/editor-route";
import { expandTilde } from "../../../shared/paths";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

interface Listener {
  onOpen(): void;
  onMessage(message: MessageToWindow): Promise<void>;
  onClose(): void;
}

/** Keeps a connection to the companion. No failure is shown, since the editor must work as it does without Beckon. */
export function openLink({ onOpen, onMessage, onClose }: Listener, subscriptions: vscode.Disposable[]) {
  const stopping = new AbortController();
  let socket: Socket | undefined;

  const hear = async (line: string) => onMessage(JSON.parse(line) as MessageToWindow);

  async function hold(): Promise<never> {
    const opened = await dial(stopping.signal);
    socket = opened;
    createInterface({ input: opened })
      .on("line", (line) => hear(line).catch(() => {}))
      .on("error", () => {});
    onOpen();
    await once(opened, "close").finally(() => {
      socket = undefined;
      onClose();
    });
    throw new Error("The companion has closed the connection.");
  }

  /** Returns whether there was a connection to send it on. */
  function send(message: WindowMessage): boolean {
    socket?.write(`${JSON.stringify(message)}\n`);
    return !!socket;
  }

  function dispose() {
    stopping.abort();
    socket?.destroy();
  }

  void keepConnected(hold, (_, failures) => backoff(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), stopping.signal);
  subscriptions.push({ dispose });
  return { send };
}

/** The editor sends a WebSocket through its own proxy agent, but leaves a request with a `socketPath` alone. */
function dial(signal: AbortSignal): Promise<Socket> {
  const socketPath = expandTilde(vscode.workspace.getConfiguration("beckon").get("socket", ""));
  const headers = { Connection: "Upgrade", Upgrade: "beckon" };
  return new Promise((resolve, reject) => {
    if (!socketPath) return reject(new Error("The setting names no socket."));
    request({ socketPath, path: EDITOR_ROUTE, headers, signal })
      .on("upgrade", (_, socket, head) => {
        socket.unshift(head);
        resolve(socket);
      })
      .on("error", reject)
      .on("close", reject)
      .end();
  });
}

import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createConnection } from "node:net";
import WebSocket from "ws";

const HANDSHAKE_MS = 5000;

export interface Connection {
  send(text: string): void;
  closed: Promise<unknown>;
  close(): void;
}

/** Opens a WebSocket to the Unix socket at a path, or at a link. Undefined if nothing answers there. */
export async function connectTo(link: string, onText: (text: string) => void): Promise<Connection | undefined> {
  try {
    // A link's own path can be too long for a socket.
    const path = realpathSync(link);
    const socket = new WebSocket("ws://localhost/", {
      createConnection: () => createConnection(path),
      perMessageDeflate: false,
      handshakeTimeout: HANDSHAKE_MS,
    });
    socket.on("error", () => {});
    socket.on("message", (data) => onText(String(data)));
    const closed = new Promise((resolve) => socket.once("close", resolve));
    await once(socket, "open");
    return { closed, send: (text) => socket.send(text), close: () => socket.terminate() };
  } catch {
    return undefined;
  }
}

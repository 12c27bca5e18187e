import { createConnection } from "node:net";
import WebSocket from "ws";

/** A ws+unix: URL would percent-encode a space in the path. */
export const dial = (socketPath: string, route = "/ws"): WebSocket =>
  new WebSocket(`ws://localhost${route}`, { createConnection: () => createConnection(socketPath) });

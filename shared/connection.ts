import { createConnection } from "node:net";
import WebSocket from "ws";
import { BeckonError, notAnswering, notRunning } from "./errors";
import { parseMessage } from "./messages";
import { runForCompanion } from "./osascript";
import { withValidResults, type Ask } from "./methods";
import type { Snapshot } from "./protocol";
import { withMismatch } from "./release";
import { createRequests } from "./requests";

const HEARTBEAT_MS = 3000;

/** A ws+unix: URL would percent-encode a space in the path. */
export const dial = (socketPath: string, route = "/ws"): WebSocket =>
  new WebSocket(`ws://localhost${route}`, { createConnection: () => createConnection(socketPath) });

export interface Client {
  /** The latest snapshot to have arrived. */
  snapshot: Snapshot;
  request: Ask;
  /** Resolves, with the reason, when the connection has ended. */
  closed: Promise<BeckonError>;
  close(): void;
}

/** Connects to the companion's Unix socket, and resolves after its first snapshot. */
export async function connect(socketPath: string, onSnapshot?: (snapshot: Snapshot) => void): Promise<Client> {
  const socket = dial(socketPath);
  const { call, hear, fail } = createRequests((text) => socket.send(text), true);
  let failure = notRunning();
  let latest: Snapshot;

  // A hung companion keeps its socket open, so only silence gives it away.
  let heard = false;
  const heartbeat = setInterval(() => {
    if (heard) {
      heard = false;
      return socket.ping();
    }
    failure = notAnswering();
    socket.terminate();
  }, HEARTBEAT_MS);
  socket.on("pong", () => (heard = true));

  const closed = new Promise<BeckonError>((resolve) => {
    socket.on("error", (cause) => (failure.cause = cause));
    socket.on("close", () => {
      clearInterval(heartbeat);
      fail(failure);
      resolve(failure);
    });
  });

  await new Promise<void>((resolve, reject) => {
    void closed.then(reject);
    socket.on("message", (data) => {
      heard = true;
      const message = parseMessage(String(data));
      if (message instanceof BeckonError) {
        failure = message;
        socket.terminate();
      } else if (message?.type === "snapshot") {
        latest = withMismatch(message);
        onSnapshot?.(latest);
        resolve();
      } else if (message?.type === "script") {
        void runForCompanion(message).then((result) => socket.send(JSON.stringify(result)));
      } else if (message) hear(message);
    });
  });
  return {
    get snapshot() {
      return latest;
    },
    request: withValidResults(call),
    closed,
    close: () => socket.terminate(),
  };
}

import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer, type WebSocket } from "ws";
import { BeckonError, toProblem } from "../../shared/errors";
import { MAX_REQUEST_BYTES } from "../../shared/limits";
import { requestMessage, type ReplyMessage } from "../../shared/protocol";
import { parseJson, toWireJson } from "../../shared/text";
import type { Api } from "../api/api";
import type { RunScript } from "../terminals/automation";
import { createClientScripts } from "./client-scripts";

/** A client that sends requests and never reads is cut off when this much is queued for it. */
const MAX_UNREAD_BYTES = 128 * 2 ** 20;
const MAX_UNREAD_REPLIES = 10_000;

/** The WebSocket side: a snapshot on connecting and on each change, and one reply for each request. */
export function serveClients(api: Api, signal: AbortSignal) {
  const server = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  const sending = new WeakSet<WebSocket>();
  const behind = new WeakSet<WebSocket>();
  const latest = new WeakMap<WebSocket, Buffer>();

  /** Sends a snapshot to each client that lacks it. A client that reads slowly skips all but the latest. */
  function push(clients: Iterable<WebSocket>) {
    let snapshot: Buffer | undefined;
    for (const client of clients) {
      if (sending.has(client) && client.bufferedAmount > 0) {
        behind.add(client);
        continue;
      }
      snapshot ??= Buffer.from(toWireJson(api.snapshot()));
      send(client, snapshot);
    }
  }

  function send(client: WebSocket, snapshot: Buffer) {
    if (latest.get(client)?.equals(snapshot)) return;
    sending.add(client);
    latest.set(client, snapshot);
    client.send(snapshot, { binary: false }, () => {
      sending.delete(client);
      if (behind.delete(client)) push([client]);
    });
  }

  function welcome(client: WebSocket) {
    let owed = 0;
    const scripts = createClientScripts((message) => client.send(toWireJson(message)));
    client.on("error", () => client.terminate());
    client.on("message", async (data) => {
      const message = parseJson(String(data));
      if (scripts.hear(message)) return;
      if (++owed > MAX_UNREAD_REPLIES) return client.terminate();
      const reply = await replyTo(message, api, scripts.run);
      if (client.bufferedAmount > MAX_UNREAD_BYTES) client.terminate();
      // Send a Buffer, so that an unread reply is queued outside the JavaScript heap.
      if (client.readyState === client.OPEN)
        client.send(Buffer.from(toWireJson(reply)), { binary: false }, () => owed--);
    });
    api.refresh();
    if (!sending.has(client)) push([client]);
  }

  signal.addEventListener("abort", () => server.clients.forEach((client) => client.terminate()));
  return {
    api,
    upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer) =>
      server.handleUpgrade(request, socket, head, welcome),
    broadcast: () => push(server.clients),
  };
}

export type Clients = ReturnType<typeof serveClients>;

async function replyTo(message: unknown, api: Api, runScript: RunScript): Promise<ReplyMessage> {
  const request = requestMessage.safeParse(message).data;
  const id = request?.id ?? null;
  try {
    const remedy = 'Send { "type": "request", "id", "method", "params" } as JSON.';
    if (!request) throw new BeckonError("bad-request", "That is not a request.", remedy);
    const { method, params, runsScripts } = request;
    return { type: "reply", id, result: await api.call(method, params ?? {}, runsScripts ? runScript : undefined) };
  } catch (error) {
    return { type: "reply", id, error: toProblem(error) };
  }
}

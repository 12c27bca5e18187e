import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer, type WebSocket } from "ws";
import * as z from "zod";
import { BeckonError, toProblem } from "../../shared/errors";
import {
  MAX_REQUEST_BYTES,
  methods,
  requestMessage,
  type CompanionMessage,
  type Method,
  type Result,
  type Snapshot,
} from "../../shared/protocol";
import { excerpt, parseJson, toWireJson } from "../../shared/text";
import type { RunScript } from "../terminals/automation";
import { createClientScripts } from "./client-scripts";

/** A client that asks and never reads is cut off when it is owed this much. */
const MAX_UNREAD_BYTES = 128 * 2 ** 20;
const MAX_UNREAD_REPLIES = 10_000;

type Checked<M extends Method> = z.output<(typeof methods)[M]["params"]>;
/** `inClient` runs an AppleScript as a child of the client that asks, if that client has offered to. */
export type Handlers = { [M in Method]: (params: Checked<M>, inClient?: RunScript) => Result<M> | Promise<Result<M>> };

/** The WebSocket side: a snapshot on connecting and on each change, and one reply for each request. */
export function serveClients(snapshot: () => Snapshot, handlers: Handlers, onConnect: () => void) {
  const server = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  const sending = new WeakSet<WebSocket>();
  const behind = new WeakSet<WebSocket>();

  /** A client that reads slowly, or never, is owed only the latest snapshot. */
  function push(client: WebSocket, text = toWireJson(snapshot())) {
    if (sending.has(client) && client.bufferedAmount > 0) return void behind.add(client);
    sending.add(client);
    client.send(text, () => {
      sending.delete(client);
      if (behind.delete(client)) push(client);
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
      const reply = await answer(message, handlers, scripts.run);
      if (client.bufferedAmount > MAX_UNREAD_BYTES) client.terminate();
      // As bytes, which wait outside the heap.
      if (client.readyState === client.OPEN)
        client.send(Buffer.from(toWireJson(reply)), { binary: false }, () => owed--);
    });
    onConnect();
    if (!sending.has(client)) push(client);
  }

  return {
    upgrade: (request: IncomingMessage, socket: Duplex, head: Buffer) =>
      server.handleUpgrade(request, socket, head, welcome),
    broadcast() {
      if (!server.clients.size) return;
      const text = toWireJson(snapshot());
      for (const client of server.clients) push(client, text);
    },
    close: () => server.clients.forEach((client) => client.terminate()),
  };
}

async function answer(message: unknown, handlers: Handlers, runScript: RunScript): Promise<CompanionMessage> {
  const request = requestMessage.safeParse(message).data;
  const id = request?.id ?? null;
  try {
    if (!request) {
      throw new BeckonError(
        "bad-request",
        "That is not a request.",
        'Send { "type": "request", "id", "method", "params" } as JSON.',
      );
    }
    if (!Object.hasOwn(methods, request.method)) {
      throw new BeckonError(
        "unsupported",
        `There is no method "${excerpt(request.method, 60)}".`,
        "Update Beckon, and run `beckon setup`.",
      );
    }
    const inClient = request.runsScripts ? runScript : undefined;
    return {
      type: "reply",
      id,
      result: await call(handlers, request.method as Method, request.params ?? {}, inClient),
    };
  } catch (error) {
    return { type: "reply", id, error: toProblem(error) };
  }
}

function call<M extends Method>(handlers: Handlers, method: M, params: unknown, inClient?: RunScript) {
  const { data, error } = methods[method].params.safeParse(params);
  if (error)
    throw new BeckonError("bad-params", excerpt(z.prettifyError(error)), `See "${method}" in docs/protocol.md.`);
  return handlers[method](data as Checked<M>, inClient);
}

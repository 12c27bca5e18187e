import { once } from "node:events";
import { realpathSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import WebSocket from "ws";
import * as z from "zod";
import { RELEASE } from "../../../shared/release";
import { trackReplies } from "../../../shared/replies";
import { parseJson } from "../../../shared/text";

const REPLY_MS = 5000;

/**
 * The daemon puts a client's name in the headers of every session's API requests, and may take it as their originator.
 * This is the name that Codex keeps for clients that start nothing, and that it leaves out of both.
 */
const CLIENT = { name: "codex_app_server_daemon", title: "Beckon", version: RELEASE };

const message = z.object({
  id: z.unknown().optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
});

export interface Rpc {
  /** Undefined for an error, no reply, or a reply of an unexpected shape: the API is experimental. */
  call<T>(method: string, params: object, result: z.ZodType<T>): Promise<T | undefined>;
  /** For a call that changes something. A call that gets no reply may still have been carried out. */
  order(method: string, params: object): Promise<"done" | "refused" | "no reply">;
  reply(id: unknown, result: object): void;
  closed: Promise<unknown>;
  close(): void;
}

export const controlFolder = (home: string): string => join(home, "app-server-control");

/** Joins the daemon of a Codex home as one more client. It answers none of the daemon's requests by itself. */
export async function connectToDaemon(
  home: string,
  onNotification?: (method: string, params: unknown) => void,
  onRequest?: (id: unknown, method: string, params: unknown) => void,
): Promise<Rpc | undefined> {
  let socket: WebSocket;
  try {
    // The link's own path can be too long for a socket.
    const path = realpathSync(join(controlFolder(home), "app-server-control.sock"));
    const options = {
      createConnection: () => createConnection(path),
      perMessageDeflate: false,
      handshakeTimeout: REPLY_MS,
    };
    socket = new WebSocket("ws://localhost/", options).on("error", () => {});
    await once(socket, "open");
  } catch {
    return undefined;
  }

  const replies = trackReplies<{ result: unknown; error: unknown }>(REPLY_MS);
  socket.on("message", (data) => {
    const { id, method, params, result, error } = message.safeParse(parseJson(String(data))).data ?? {};
    if (!method) replies.hear(id, { result, error });
    else if (id === undefined) onNotification?.(method, params);
    else onRequest?.(id, method, params);
  });
  const closed = new Promise((resolve) => socket.once("close", resolve)).then(replies.close);

  const ask = (method: string, params: object) =>
    replies.ask((id) => socket.send(JSON.stringify({ id, method, params })));
  const call: Rpc["call"] = async (method, params, result) =>
    result.safeParse((await ask(method, params))?.result).data;
  async function order(method: string, params: object) {
    const reply = await ask(method, params);
    return !reply ? "no reply" : reply.error ? "refused" : "done";
  }

  // Only a client that declares this is told of the further permissions that an approval would grant.
  const capabilities = { experimentalApi: true };
  if (!(await call("initialize", { clientInfo: CLIENT, capabilities }, z.object({})))) return void socket.terminate();
  socket.send(JSON.stringify({ method: "initialized" }));
  return {
    call,
    order,
    closed,
    reply: (id, result) => socket.send(JSON.stringify({ id, result })),
    close: () => socket.terminate(),
  };
}

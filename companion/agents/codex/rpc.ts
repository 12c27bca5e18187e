import { join } from "node:path";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import { RELEASE } from "../../../shared/release";
import { trackReplies } from "../../../shared/replies";
import { excerpt, fieldsOf, parseJson } from "../../../shared/text";
import { unconfirmed } from "../refusals";
import type { World } from "../world";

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
  /** For a call that changes something. Throws the daemon's reason, or that there was no reply: it may then have been done. */
  order(method: string, params: object): Promise<void>;
  reply(id: unknown, result: object): void;
  closed: Promise<unknown>;
  close(): void;
}

export const controlFolder = (home: string): string => join(home, "app-server-control");

export const socketOf = (home: string): string => join(controlFolder(home), "app-server-control.sock");

/** What the daemon sends unasked. */
export interface Listeners {
  onNotification?(method: string, params: unknown): void;
  onRequest?(method: string, params: unknown, id: unknown): void;
}

function refusalOf(error: unknown): BeckonError {
  const { message } = fieldsOf(error);
  const reason = typeof message === "string" ? excerpt(message) : "it gave no reason";
  return new BeckonError("refused", `Codex refused: ${reason}.`, "Jump to the session instead.");
}

/** Joins the daemon of a Codex home as one more client. It answers none of the daemon's requests by itself. */
export async function connectToDaemon(world: World, home: string, listeners: Listeners = {}): Promise<Rpc | undefined> {
  const replies = trackReplies<{ result: unknown; error: unknown }>(REPLY_MS);
  function hear(text: string) {
    const { id, method, params, result, error } = message.safeParse(parseJson(text)).data ?? {};
    if (!method) replies.hear(id, { result, error });
    else if (id === undefined) listeners.onNotification?.(method, params);
    else listeners.onRequest?.(method, params, id);
  }

  const socket = await world.connectTo(socketOf(home), hear);
  if (!socket) return undefined;
  const send = (value: object) => socket.send(JSON.stringify(value));
  const ask = (method: string, params: object) => replies.ask((id) => send({ id, method, params }));
  const rpc: Rpc = {
    call: async (method, params, result) => result.safeParse((await ask(method, params))?.result).data,
    async order(method, params) {
      const reply = await ask(method, params);
      if (!reply) throw unconfirmed();
      if (reply.error) throw refusalOf(reply.error);
    },
    reply: (id, result) => send({ id, result }),
    closed: socket.closed.then(replies.close),
    close: socket.close,
  };

  // Only a client that declares this is told of the further permissions that an approval would grant.
  const capabilities = { experimentalApi: true };
  if (!(await rpc.call("initialize", { clientInfo: CLIENT, capabilities }, z.object({})))) {
    rpc.close();
    return undefined;
  }
  send({ method: "initialized" });
  return rpc;
}

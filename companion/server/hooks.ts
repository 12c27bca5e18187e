import type { IncomingMessage } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Hook } from "../agents/agent";
import { parseBody, readBody } from "./body";
import { notFound } from "./refusal";

/** Reads one `POST /hook/<agent>/<event>`. Nothing of a request that is refused reaches a session. */
export async function readHook(request: IncomingMessage): Promise<{ agent: string; hook: Hook }> {
  const at = Date.now();
  const { socket } = request;
  const [, agent, event] = /^\/hook\/([\w-]{1,64})\/([\w.-]{1,64})$/.exec(request.url ?? "") ?? [];
  if (request.method !== "POST" || !agent || !event) throw notFound();

  const body = await readBody(request);
  // The second turn of the event loop is the first in which a hang-up behind the body can have been read.
  await nextTurn().then(nextTurn);
  const late = socket.readableEnded || socket.destroyed;
  const payload = parseBody(body);
  const { PPID = "", ...env } = readEnv(request);
  return { agent, hook: { event, payload, at, late, env, parent: /^\d{1,9}$/.test(PPID) ? Number(PPID) : undefined } };
}

function readEnv({ headersDistinct }: IncomingMessage): Record<string, string> {
  const pairs = (headersDistinct["beckon-env"] ?? []).flatMap((header) => {
    // Node reads a header as Latin-1; the shell sent UTF-8.
    const [, name, value] = /^(\w+)=(.*)$/s.exec(Buffer.from(header, "latin1").toString()) ?? [];
    return name && value ? [[name, value] as const] : [];
  });
  return Object.fromEntries(pairs);
}

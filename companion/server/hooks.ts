import type { IncomingMessage } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import { BeckonError } from "../../shared/errors";
import { parseJson } from "../../shared/text";
import type { Hook } from "../agents/agent";
import { notFound } from "./refusal";

/** An edit of a 20 MB file carries that file more than once. */
const MAX_BODY_MB = 128;

/** Reads one `POST /hook/<agent>/<event>`. Nothing of a request that is refused reaches a session. */
export async function readHook(request: IncomingMessage): Promise<{ agent: string; hook: Hook }> {
  const at = Date.now();
  const { socket } = request;
  const [, agent, event] = /^\/hook\/([\w-]{1,64})\/([\w.-]{1,64})$/.exec(request.url ?? "") ?? [];
  if (request.method !== "POST" || !agent || !event) throw notFound();

  const payload = parseJson(await readBody(request));
  if (payload === undefined)
    throw new BeckonError("bad-payload", "The body is not valid JSON.", "Send the hook's payload unchanged.");
  // The second turn of the event loop is the first in which a hang-up behind the body can have been read.
  await nextTurn().then(nextTurn);
  const late = socket.readableEnded || socket.destroyed;
  const { PPID = "", ...env } = readEnv(request);
  return { agent, hook: { event, payload, at, late, env, parent: /^\d{1,9}$/.test(PPID) ? Number(PPID) : undefined } };
}

function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_MB * 2 ** 20) return void chunks.push(chunk);
      chunks.length = 0;
      reject(new BeckonError("too-large", `The body is larger than ${MAX_BODY_MB} MB.`, "Send less."));
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString()));
    request.on("error", () => reject(cutShort()));
  });
}

export const cutShort = () =>
  new BeckonError("bad-payload", "The request was cut short or is not valid HTTP.", "Send it again, whole.");

function readEnv({ headersDistinct }: IncomingMessage): Record<string, string> {
  const pairs = (headersDistinct["beckon-env"] ?? []).flatMap((header) => {
    // Node reads a header as Latin-1; the shell sent UTF-8.
    const [, name, value] = /^(\w+)=(.*)$/s.exec(Buffer.from(header, "latin1").toString()) ?? [];
    return name && value ? [[name, value] as const] : [];
  });
  return Object.fromEntries(pairs);
}

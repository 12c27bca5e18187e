import type { IncomingMessage } from "node:http";
import { BeckonError, codeOf } from "../../shared/errors";
import { parseJson } from "../../shared/text";
import { describeExcess, describeGrossExcess, readWholeFields } from "./json-limits";

const MB = 2 ** 20;
/** No other session is heard while a body is parsed. The worst of this size takes about a second, and 220 MB. */
const MAX_BODY_MB = 8;
const MAX_ARRIVING_MB = 256;
/** How much is read of a body that cannot be had whole. Agents put the ids first, and the long fields last. */
const START_BYTES = 32 * 1024;

let arriving = 0;

export const cutShort = () =>
  new BeckonError("bad-payload", "The request was cut short or is not valid HTTP.", "Send it again, whole.");

/** The body as JSON. Rejects unless it is whole and within the limits. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  if (Number(request.headers["content-length"]) > MAX_BODY_MB * MB) throw overLimit();
  const { chunks, fault } = await receive(request);
  if (fault) throw fault;
  return parse(chunks);
}

/** For a sender that cannot send again: of a body that is cut short or beyond a limit, the first fields are read. */
export async function readJsonOrStart(request: IncomingMessage): Promise<{ payload: unknown; partial?: true }> {
  const { chunks, size, fault } = await receive(request);
  try {
    if (fault) throw fault;
    return { payload: parse(chunks) };
  } catch (error) {
    if (!fault && codeOf(error) !== "too-large") throw error;
    const payload = readWholeFields(Buffer.concat(chunks, Math.min(size, START_BYTES)).toString());
    if (!payload) throw error;
    return { payload, partial: true };
  }
}

const tooLarge = (excess: string) => new BeckonError("too-large", `The body ${excess}.`, "Send less.");
const overLimit = () => tooLarge(`is larger than ${MAX_BODY_MB} MB`);

/** Stops as soon as this body, or the total of all bodies that are arriving, is too large. */
async function receive(request: IncomingMessage) {
  const chunks: Buffer[] = [];
  let size = 0;
  const fault = await new Promise<BeckonError | void>((stop) => {
    request.on("end", stop).on("error", () => stop(cutShort()));
    request.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      arriving += chunk.length;
      if (size > MAX_BODY_MB * MB) stop(overLimit());
      if (arriving <= MAX_ARRIVING_MB * MB) return;
      stop(new BeckonError("full", `More than ${MAX_ARRIVING_MB} MB of hooks are arriving.`, "Send it again."));
    });
  });
  request.removeAllListeners("data");
  arriving -= size;
  // The request's listeners would keep the chunks for as long as it is open.
  return { chunks: chunks.splice(0), size, fault };
}

function parse(chunks: Buffer[]): unknown {
  const text = Buffer.concat(chunks).toString();
  const grossExcess = describeGrossExcess(text);
  if (grossExcess) throw tooLarge(grossExcess);
  const payload = parseJson(text);
  if (payload === undefined)
    throw new BeckonError("bad-payload", "The body is not valid JSON.", "Send the hook's payload unchanged.");
  const excess = describeExcess(payload);
  if (excess) throw tooLarge(excess);
  return payload;
}

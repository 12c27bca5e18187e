import type { IncomingMessage } from "node:http";
import { BeckonError } from "../../shared/errors";
import { parseJson } from "../../shared/text";

const MB = 2 ** 20;
/** An edit of a 20 MB file carries that file more than once. */
const MAX_BODY_MB = 64;
const MAX_ARRIVING_MB = 256;
const MAX_DEPTH = 100;
/** Parsed, `[{},{},...]` takes thirty times the room of its text. */
const MAX_VALUES = 1_000_000;

let arriving = 0;

export const cutShort = () =>
  new BeckonError("bad-payload", "The request was cut short or is not valid HTTP.", "Send it again, whole.");

const tooLarge = (fault: string) => new BeckonError("too-large", `The body ${fault}.`, "Send less.");

/** Refuses as soon as it can tell that there is too much, in this body or in all that are arriving. */
export function readBody(request: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  let onData: (chunk: Buffer) => void;

  return new Promise<Buffer>((resolve, reject) => {
    const check = (length: number) => length > MAX_BODY_MB * MB && reject(tooLarge(`is larger than ${MAX_BODY_MB} MB`));
    onData = (chunk) => {
      chunks.push(chunk);
      size += chunk.length;
      arriving += chunk.length;
      check(size);
      if (arriving <= MAX_ARRIVING_MB * MB) return;
      reject(new BeckonError("full", `More than ${MAX_ARRIVING_MB} MB of hooks are arriving.`, "Send it again."));
    };
    check(Number(request.headers["content-length"]));
    request.on("data", onData).on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(cutShort()));
  }).finally(() => {
    request.off("data", onData);
    arriving -= size;
    chunks.length = 0;
  });
}

export function parseBody(body: Buffer): unknown {
  checkShape(body);
  const payload = parseJson(body.toString());
  if (payload !== undefined) return payload;
  throw new BeckonError("bad-payload", "The body is not valid JSON.", "Send the hook's payload unchanged.");
}

const QUOTE = 0x22;
const [BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from("\\,[]{}");

/** JSON.parse has no limits of its own, and what comes after it recurses. */
function checkShape(body: Buffer): void {
  let [depth, values] = [0, 0];
  for (let i = 0; i < body.length; i++) {
    const byte = body[i];
    if (byte === QUOTE) i = endOfString(body, i);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > MAX_DEPTH) throw tooLarge(`is nested more than ${MAX_DEPTH} deep`);
      if (++values > MAX_VALUES) throw tooLarge("holds more than a million values");
    }
  }
}

/** Nearly all of a large body is strings, so they are searched, not walked. */
function endOfString(body: Buffer, start: number): number {
  for (let end = start; (end = body.indexOf(QUOTE, end + 1)) >= 0;) {
    let escapes = 0;
    while (body[end - escapes - 1] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return end;
  }
  return body.length;
}

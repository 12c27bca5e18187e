import { BeckonError } from "./errors";

export const MAX_REQUEST_BYTES = 2 ** 20;
/** The longest line that a relay sends, and that the machine at the other end reads. */
export const MAX_RELAYED_BYTES = 8 * 2 ** 20;

const MAX_REPLY_LENGTH = 100_000;
/** A first prompt is one argument of the agent's, and Linux takes none above 131,072 bytes. */
const MAX_FIRST_PROMPT_BYTES = 100_000;

const USE_A_FILE = "Put the text in a file, and name that file instead.";

export function checkReplyLength(text: string): void {
  if (text.length > MAX_REPLY_LENGTH)
    throw new BeckonError("too-large", `A reply can have at most ${MAX_REPLY_LENGTH} characters.`, USE_A_FILE);
}

export function checkFirstPrompt(prompt = ""): void {
  const bytes = Buffer.byteLength(prompt);
  if (bytes > MAX_FIRST_PROMPT_BYTES) {
    const message = `A first prompt can have at most ${MAX_FIRST_PROMPT_BYTES} bytes, and this one has ${bytes}.`;
    throw new BeckonError("too-large", message, USE_A_FILE);
  }
  if (prompt.includes("\0"))
    throw new BeckonError("bad-params", "A first prompt cannot hold a NUL character.", USE_A_FILE);
}

/** The companion would close the connection on a larger request, with no word of why. */
export function checkRequestSize(json: string): void {
  if (Buffer.byteLength(json) > MAX_REQUEST_BYTES)
    throw new BeckonError("too-large", "That is more than the 1 MB that Beckon takes at once.", USE_A_FILE);
}

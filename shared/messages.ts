import type { BeckonError } from "./errors";
import { companionMessage, type CompanionMessage } from "./protocol";
import { mismatch, whyRefused } from "./release";
import { fieldsOf, parseJson } from "./text";

/** Most clients read one message and exit, too soon for zod's compiling of a parser to pay. */
const UNCOMPILED = { jitless: true };

/** Undefined for a message that this Beckon does not know. A companion that is refused gives an error. */
export function parseMessage(text: string): CompanionMessage | BeckonError | undefined {
  const json = parseJson(text);
  const fault = whyRefused(json);
  return fault ? mismatch(fault, fieldsOf(json).release) : companionMessage.safeParse(json, UNCOMPILED).data;
}

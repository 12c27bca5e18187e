// What the extension in `inside/` sends. It imports only the type.
import * as z from "zod";
import { id, lenient, name, path, text } from "../kit/fields";

const number = lenient(z.number());

/** All that holds of a conversation, so that a lost report is made up for by the next. */
export const report = z.object({
  conversation: id,
  /** The name under which the extension waits for orders. */
  listener: id,
  pid: z.int().positive(),
  /** Grows with each report of a process. */
  serial: z.number(),
  isInTerminal: z.boolean(),
  isEmpty: z.boolean(),
  cwd: path,
  transcript: path,
  title: text,
  notes: z.object({ model: name, contextPercent: number, costUsd: number }),
  /** `error` is that of the model's last request. If the turn goes on, that request is being tried again. */
  turn: lenient(z.object({ id, error: text, end: lenient(z.enum(["finished", "failed", "interrupted"])) })),
  isCompacting: z.boolean(),
  /** An extension's dialog. Only one that holds up a turn is a wait: any other is a menu that the user has opened. */
  dialog: lenient(z.object({ id, title: text, isWait: z.boolean() })),

  // These are sent only when they are news. They come last, since a hook that is cut short loses its last fields.
  ended: lenient(z.object({ call: id, ok: z.boolean() })),
  /** The call that has just started, or the latest under way as a dialog opens. */
  started: lenient(z.object({ call: id, name, input: z.unknown().optional() })),
  prompt: text,
  reply: text,
});
export type Report = z.infer<typeof report>;

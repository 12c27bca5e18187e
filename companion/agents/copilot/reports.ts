// What the extensions in `inside/` tell the companion. They import only the types.
import * as z from "zod";
import { firstItems, id, name } from "../kit/fields";
import { sessionId } from "./payload";

/** An open request. Its `type` and `data` are those of Copilot CLI's own event, `<type>.requested`. */
const wait = z.object({
  type: z.enum(["permission", "elicitation", "exit_plan_mode", "auto_mode_switch", "session_limits_exhausted"]),
  requestId: id,
  key: id,
  /** A subagent's id, or undefined for the main agent. */
  owner: name,
  /** An MCP server asks, whose dialog stays up when the turn ends. */
  isFromServer: z.boolean(),
  data: z.record(z.string(), z.unknown()),
});
export type Wait = z.infer<typeof wait>;

export const report = z.object({
  extension: z.enum(["replies", "permissions"]),
  /** The name under which it waits for orders. It counts its reports in `serial`. */
  listener: id,
  serial: z.number(),
  sessionId,
  /** Copilot CLI's process, whose child the extension is. */
  pid: z.int().positive(),
  waits: firstItems(wait),
  todos: z.unknown().optional(),
});
export type Report = z.infer<typeof report>;

// Setup's plans, and the checks' findings. They are apart from actions.ts, which the menu bar loads every ten seconds.
import * as z from "zod";
import { connection, named, problem, repair } from "./actions";

/** A change that Beckon can make, as plain data: a repair, or a step of setup or of uninstall. */
export const change = z.union([
  repair,
  named("install-app", "remove-service", "leave-login", "turn-off-phone"),
  named("disconnect", "remove-hooks").extend(connection.shape),
  named("add-extra").extend({ extra: z.string(), ...connection.shape }),
  named("add-to-editor", "remove-from-editor").extend({ editor: z.string() }),
  named("link", "unlink").extend({ link: z.string() }),
  named("remove-app").extend({ purge: z.boolean() }),
  // A machine is added by its name alone: a command to run in place of `ssh` can be given only in a terminal.
  named("add-remote").extend({ remote: z.string(), install: z.boolean() }),
  named("remove-remote").extend({ remote: z.string() }),
  named("set-up-phone").extend({ server: z.string().optional(), token: z.string().optional(), new: z.boolean() }),
]);
export type Change = z.infer<typeof change>;

/** A change in a plan, which is shown to the user before anything is changed. */
export const step = z.object({
  action: change,
  does: z.string(),
  /**
   * The steps after a "vital" one are not tried if it fails. An "optional" one is asked about by itself. A "final" one
   * takes away the means of trying again, so it is carried out only if all before it have worked.
   */
  kind: z.enum(["vital", "optional", "final"]).optional(),
});
export type Step = z.infer<typeof step>;

/** A text that a step leaves for the user to paste, and the file that it belongs in. The step's words hold it too. */
const snippet = z.object({ file: z.string(), text: z.string() });
export type Snippet = z.infer<typeof snippet>;

/** What became of a step. It leaves out the action, which may hold a token. */
export const outcome = z.object({
  does: z.string(),
  remark: z.string().optional(),
  problem: problem.optional(),
  snippet: snippet.optional(),
});
export type Outcome = z.infer<typeof outcome>;

export const finding = problem.omit({ code: true }).extend({
  topic: z.string(),
  level: z.enum(["ok", "note", "problem"]),
  /** The agent and the config folder that the finding is about, if it is about one. */
  connection: connection.optional(),
  remedy: z.string().optional(),
});
export type Finding = z.infer<typeof finding>;

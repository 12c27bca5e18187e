// What the extension and the hidden command `beckon manage` say to each other. It is a command and not a method of the
// companion, since it must work before setup, and since no method may change an agent's files or the list of machines.
import * as z from "zod";
import { connection, problem } from "./actions";
import { change, finding, outcome, step, type Step } from "./steps";

/** What a plan is for. */
const goal = z.union([
  z.object({ name: z.literal("setup") }),
  z.object({ name: z.literal(["connect", "disconnect"]), ...connection.shape }),
  z.object({ name: z.literal("remove"), purge: z.boolean() }),
  z.object({ name: z.literal("one-action"), action: change }),
]);
export type Goal = z.infer<typeof goal>;

/** What is left of a plan once the user has declined some steps. Declining an agent disconnects it, so that it stays out. */
export function withoutDeclined(steps: Step[], declined: Step[]): Omit<Step, "does">[] {
  const leftOut = declined.flatMap(({ action }) => (action.name === "connect" ? action : []));
  const isLeftOut = (wanted: z.infer<typeof connection>) =>
    leftOut.some(({ agent, folder }) => agent === wanted.agent && folder === wanted.folder);
  return steps.flatMap((step): Omit<Step, "does">[] => {
    const { action } = step;
    if (action.name === "connect" && isLeftOut(action)) return [{ action: { ...action, name: "disconnect" } }];
    if (action.name === "add-extra" && isLeftOut(action)) return [];
    return declined.includes(step) ? [] : [step];
  });
}

/** An outcome, with what the step has left for the user to do. */
const applied = outcome.extend({ leftToDo: z.string().optional() });
export type Applied = z.infer<typeof applied>;

const folderStatus = connection.extend({
  /** The folder, with ~ for the home. */
  shortFolder: z.string(),
  state: z.enum(["current", "outdated", "missing", "unreadable", "disconnected", "deleted"]),
  extras: z.array(z.object({ extra: z.string(), title: z.string(), benefit: z.string(), isOn: z.boolean() })),
});
export type FolderStatus = z.infer<typeof folderStatus>;

/** An editor that was found, and the state of Beckon's extension in it. */
const editorStatus = z.object({
  editor: z.string(),
  label: z.string(),
  state: z.enum(["current", "outdated", "missing", "unreadable"]),
});
export type EditorStatus = z.infer<typeof editorStatus>;

const overview = z.object({
  app: z.enum(["current", "outdated", "missing"]),
  agents: z.array(z.object({ name: z.string(), label: z.string(), folders: z.array(folderStatus) })),
  editors: z.array(editorStatus),
  isRunning: z.boolean(),
  /** Absent where there is no service manager. */
  startsAtLogin: z.boolean().optional(),
  /** The link that puts `beckon` on the PATH. Absent if another program has that name. */
  link: z.object({ path: z.string(), exists: z.boolean() }).optional(),
  remotes: z.array(z.object({ name: z.string(), connected: z.boolean(), state: z.string() })),
  phone: z.object({ server: z.string(), topic: z.string().optional() }),
  findings: z.array(finding),
});
export type Overview = z.infer<typeof overview>;

const choice = z.object({ value: z.string(), title: z.string() });
export type Choice = z.infer<typeof choice>;

/** A field of the settings form: a list if it has choices, and otherwise a checkbox. */
const setting = z.object({
  key: z.string(),
  /** A checkbox with no title stands under that of the one above. */
  title: z.string().optional(),
  label: z.string().optional(),
  info: z.string().optional(),
  choices: z.array(choice).optional(),
  value: z.string(),
});
export type Setting = z.infer<typeof setting>;

/** It arrives on standard input, where other programs cannot read a token as they could among the arguments. */
export const manageRequest = z.discriminatedUnion("ask", [
  z.object({ ask: z.literal(["overview", "settings", "test-wait"]) }),
  z.object({ ask: z.literal("plan"), goal }),
  z.object({ ask: z.literal("apply"), steps: z.array(step.omit({ does: true })) }),
  z.object({ ask: z.literal("change-settings"), values: z.record(z.string(), z.string()) }),
  z.object({ ask: z.literal("remove-extra"), extra: z.string(), ...connection.shape }),
]);
export type ManageRequest = z.infer<typeof manageRequest>;

/** The results of each request, which are printed one to a line as they come. */
export const manageResults = {
  overview,
  settings: setting,
  plan: step,
  apply: applied,
  "test-wait": outcome,
  "change-settings": z.never(),
  "remove-extra": z.never(),
};
export type ManageResult<Ask extends ManageRequest["ask"]> = z.infer<(typeof manageResults)[Ask]>;

/** The last line is an `error` or `done`, which tells a whole reply from that of a program that died. */
export const manageLine = z.object({
  result: z.unknown().optional(),
  error: problem.optional(),
  done: z.boolean().optional(),
});

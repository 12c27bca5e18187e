// What the companion and its extension in an editor's window say to each other. A window runs its old code until it is
// reloaded, so the extension only reports and obeys, and every rule is the companion's.
import * as z from "zod";

const description = z.object({
  type: z.literal("description"),
  /** Such as "Cursor". */
  app: z.string(),
  /** The window's extension host, which is the parent of the agents in its panels. */
  pid: z.number(),
  /** The pid of each terminal's shell. */
  terminals: z.array(z.number()),
  folders: z.array(z.string()),
  /** The workspace file or the only folder. Opening it again raises the window. */
  root: z.string().optional(),
  /** The window is a browser's or another machine's, so this machine's desktop does not have it. */
  isRemote: z.boolean(),
  canRaise: z.boolean(),
  /** The panels in which the window can show a conversation, by the ids that their agents report. */
  surfaces: z.array(z.string()),
  /** When the window last took the focus, or 0. */
  focusedAt: z.number(),
});
export type Description = z.infer<typeof description>;

const view = z.object({
  isFocused: z.boolean(),
  /** The editor goes on naming this terminal while it is hidden, and while a text has the keyboard. */
  activeTerminal: z.number().optional(),
  /** When that terminal was last brought forward, and when the user last acted in any other tab. */
  shownAt: z.number(),
  editedAt: z.number(),
  /** How many pixels the area of the tabs has grown since `shownAt`. It grows when the panel is hidden. */
  growth: z.number(),
  /** When that growth was first measured. */
  grownAt: z.number(),
});
export type View = z.infer<typeof view>;

export const windowMessage = z.discriminatedUnion("type", [
  description,
  z.object({ type: z.literal("reply"), id: z.number(), view }),
  z.object({ type: z.literal("jump"), to: z.enum(["next", "back"]) }),
]);
export type WindowMessage = z.infer<typeof windowMessage>;

/** All that a window can be asked. Each is answered with what the window shows afterwards. */
export type EditorRequest =
  | { do: "look" }
  | { do: "show-terminal"; pid: number }
  | { do: "show-text" }
  | { do: "raise" }
  | { do: "show-conversation"; surface: string; conversation: string }
  | { do: "open-terminal"; command: string };

export type MessageToWindow =
  /** The companion has given up by the time `until`, so a window that was busy must not act later. */
  | { type: "request"; id: number; until: number; request: EditorRequest }
  /** The status bar drops a count that is not repeated within `lastsMs`, since the companion may be hung. */
  | { type: "count"; text: string; isUrgent: boolean; lastsMs: number }
  | { type: "remark"; text: string };

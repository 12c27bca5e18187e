import type { RequestKind } from "../../../shared/protocol";
import type { AgentEvent, View } from "../events";
import { closed } from "./claims";

/** A dialog that fires no hook, and that only the pane's text tells of. */
export interface ScreenDialog {
  /** Unique for its agent. It is saved in the state file. */
  name: string;
  kind: RequestKind;
  /** What the row says is being asked. */
  message: string;
  /** Who asks, if not the agent. */
  from?: string;
}

/** A dialog whose words are always the same. */
export interface NamedDialog extends ScreenDialog {
  /**
   * Tested on the pane's text as one line, with single spaces and no box drawing. It must end in `$`: a dialog takes the
   * place of the input box, whereas the same words in a reply or in a tool's output have the input box below them.
   */
  pattern: RegExp;
}

const KEY_PREFIX = "screen:";
/** More than any dialog holds. */
const TAIL_LENGTH = 2000;

/** The traits of such a dialog's request. Whatever has shown that it is open will show that it has gone. */
export const ON_SCREEN = { outlivesTurn: true, unwitnessed: true, announcesEnd: true };

/** How long an agent may be silent where such a dialog can open, before its row says that it may be asking. */
const BLIND_MS = 2 * 60_000;

/** For an agent that has come to where such a dialog can open. A status, if there is one, still vouches for the row. */
export const blindSpot = (at: number, note: string): AgentEvent => ({
  type: "noted",
  notes: { blindSpot: { from: at + BLIND_MS, note } },
});

export const isFromScreen = ({ key }: { key: string }) => key.startsWith(KEY_PREFIX);

export const keyOf = ({ name }: ScreenDialog): string => KEY_PREFIX + name;

/** For a hook that shows that the agent has moved on, in case the pane can no longer be read. */
export const closeScreenDialogs = (view: View): AgentEvent[] => closed(view, isFromScreen);

export function dialogIn(text: string, dialogs: NamedDialog[]): NamedDialog | undefined {
  const words = text.replace(/[\s\u2500-\u257f\u2588]+/g, " ").trim();
  return dialogs.find(({ pattern }) => pattern.test(words.slice(-TAIL_LENGTH)));
}

import type { Description, EditorRequest, MessageToWindow, View } from "../../shared/editor";
import { trackReplies } from "../../shared/replies";

/** A look must not hold an alert back. Anything else is what the user asked for, and may wait for a busy window. */
const LOOK_MS = 2000;
const ACTION_MS = 6000;

/** An editor's window in which Beckon's extension runs. */
export interface EditorWindow {
  description: Description;
  /** What the window shows once it has done this. Undefined if it does not answer in time. */
  ask(request: EditorRequest): Promise<View | undefined>;
}

/** The windows that are connected. */
export function createEditorWindows() {
  const windows = new Map<unknown, EditorWindow>();

  /** Takes a new connection. Its window is listed once it has described itself. */
  function admit(send: (message: MessageToWindow) => void) {
    const replies = trackReplies<View>(ACTION_MS);

    function ask(request: EditorRequest) {
      const limitMs = request.do === "look" ? LOOK_MS : ACTION_MS;
      return replies.ask((id) => send({ type: "request", id, until: Date.now() + limitMs, request }), limitMs);
    }

    function close() {
      windows.delete(replies);
      replies.close();
    }

    const describe = (description: Description) => windows.set(replies, { description, ask });
    return { describe, hearReply: replies.hear, close };
  }

  /** The window that was used last comes first. */
  const list = () => [...windows.values()].sort((a, b) => b.description.focusedAt - a.description.focusedAt);

  return { admit, list };
}

export type EditorWindows = ReturnType<typeof createEditorWindows>;

/** The first of these windows that answers, and what it shows. An extension can outlive its window by hours. */
export async function firstAlive(windows: EditorWindow[]): Promise<{ window: EditorWindow; view: View } | undefined> {
  const looks = windows.map((window) => ({ window, look: window.ask({ do: "look" }) }));
  for (const { window, look } of looks) {
    const view = await look;
    if (view) return { window, view };
  }
  return undefined;
}

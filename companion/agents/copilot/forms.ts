import { digest } from "../kit/claims";
import type { ScreenDialog } from "../kit/screen-dialogs";

export const CUE = "needs information[.]|wants you to visit";
/** Only the first paragraph of the message is taken, since nothing marks where the fields begin. */
const FORM = /^\s*(.+) (?:needs information\.|wants you to visit) *\n([^]*?)\n *\n/;

/**
 * An MCP server's form fires no hook, and is not in the log. It is the last thing in its pane, between two rules,
 * whereas the input box has a status line below it.
 */
export function formIn(text: string): ScreenDialog | undefined {
  const [last = "", below] = text.split(/^\u2500+ *$/m).slice(-2);
  const [, from, words = ""] = (below?.trim() === "" && FORM.exec(last)) || [];
  // Copilot CLI's own questions look the same, and the log has those.
  if (!from || from === "Copilot") return undefined;
  // Spaces are left out, since a pane wraps the text anew.
  const name = digest(`${from}:${words}`.replace(/\s/g, ""));
  return { name, kind: "question", from, message: words.replace(/\s+/g, " ").trim() };
}

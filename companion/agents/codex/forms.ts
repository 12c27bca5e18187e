import type { Request } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { closed, digest, opened } from "../kit/claims";
import { describeMessage } from "../kit/describe";

/** What an MCP server asks in the middle of a tool call. Codex fires no hook for it, and calls the wait an approval. */
export interface Form {
  server: string;
  message: string;
  /** The daemon's id for the request, which tells it from an earlier form with the same words. */
  id?: unknown;
}

export const MCP_PREFIX = "mcp__";
const KEY_PREFIX = "form:";

export const isForm = ({ key }: Request): boolean => key.startsWith(KEY_PREFIX);

/** The key is saved in the state file, so the text is hashed. Spaces are left out, since a pane wraps the text anew. */
export function keyOf({ server, message, id }: Form): string {
  const words = `${server}:${message}`.replace(/\s/g, "");
  return KEY_PREFIX + digest(id === undefined ? words : JSON.stringify([words, id]));
}

/** What tmux looks for in a pane, so that its text is read only if it may show a form. */
export const FORM_CUE = "^ *Server: ";
const HEADING = /^ *Field \d+\/\d+.*$/m;
const BODY = /^\s*Server: (.+)\s+([^]+?)\n\s*\n/;
const FOOTER = /to\s+submit[^]{0,160}esc\s+to\s+cancel\s*$/;

/** A form is the last thing in its pane. The same words in a reply have the input box or another dialog below them. */
export function formIn(text: string): Form | undefined {
  const [, ...dialogs] = text.split(HEADING);
  const last = dialogs.at(-1) ?? "";
  const [, server, message] = (FOOTER.test(last) && BODY.exec(last)) || [];
  return server && message ? { server: server.trim(), message: message.replace(/\s+/g, " ").trim() } : undefined;
}

/** The pane only names the wait. It is the title that ends it. */
export function formsInPane(text: string, view: View): AgentEvent[] {
  const form = formIn(text);
  if (!form) return closed(view, isForm);
  if (view.requests.some(({ key, parts }) => key === keyOf(form) && parts)) return [];
  // The server could ask only once its tool had been allowed.
  const itsTools = `${MCP_PREFIX}${form.server.replace(/\W/g, "_")}__`;
  const isPast = (open: Request) => (isForm(open) ? open.key !== keyOf(form) : open.tool?.startsWith(itsTools));
  return [...closed(view, isPast), opened(keyOf(form), describeMessage("question", form.message, form.server))];
}

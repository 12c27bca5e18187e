import type { Facts, Terminal } from "../../sessions/evidence";
import { only } from "../../terminals/driver";
import type { Survey } from "./clients";

export const UNKNOWN_TERMINAL: Terminal = { env: {}, missing: "unsure" };
export const NO_TERMINAL: Terminal = { env: {}, missing: "none" };

/**
 * For clients that load no plugin, such as `opencode mini`: gives each of a server's conversations the only client that
 * can be showing it, or says why not. A client shows one at a time, so the conversations must come latest prompt first.
 */
export function pairWithClients(
  conversations: Pick<Facts, "cwd" | "terminal">[],
  { clients, hasStrangers }: Survey,
): Terminal[] {
  const free = new Set(clients.filter(({ command }) => command !== "run"));

  return conversations.map(({ cwd, terminal }) => {
    const fitting = [...free].filter(({ folder }) => !folder || folder === cwd);
    const known = fitting.find(({ process }) => process.pid === terminal?.process?.pid);
    const client = known ?? (hasStrangers ? undefined : only(fitting));
    if (!client) return fitting.length ? UNKNOWN_TERMINAL : NO_TERMINAL;
    free.delete(client);
    return { process: client.process, env: {} };
  });
}

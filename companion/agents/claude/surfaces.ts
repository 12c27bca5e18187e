import type { Facts } from "../../sessions/evidence";

/** What shows a session in place of a terminal, by its entrypoint. */
const SURFACES = [
  { id: "claude-vscode", label: "editor panel" },
  { id: "claude-desktop", label: "Claude app" },
];

export const surfaceOf = (entrypoint?: string): Facts["surface"] => SURFACES.find(({ id }) => id === entrypoint);

/** Anywhere else, a held hook would block the agent with no dialog to answer. */
export function showsDialogWhileHeld(env: Record<string, string>): boolean {
  const { CLAUDE_CODE_ENTRYPOINT: entrypoint, CLAUDE_CODE_SESSION_ATTENDED: attended } = env;
  return (entrypoint === "cli" || !!surfaceOf(entrypoint)) && attended !== "0";
}

import type { Jump } from "../../../shared/methods";
import { NOBODY_WAITS } from "../../../shared/wording";
import { ask } from "../lib/companion";

type Input = {
  /** The `id` of a session, from list-sessions. Leave it out to go to the agent that has waited longest. */
  session?: string;
};

/** Brings the terminal of an agent session to the front. It types nothing there. */
export default async function jumpToSession({ session }: Input) {
  if (session) return describe(await ask("focus", { session }));
  const next = await ask("next", {});
  return next.session ? `${next.session.title}: ${describe(next)}` : NOBODY_WAITS;
}

/** Without the jump's own reason and command, which can hold paths. */
function describe({ reached, confirmed, command }: Jump): string {
  if (command) return "No terminal shows the session. Open in Terminal, in Show Waiting Agents, opens one.";
  if (reached === "none") return "Could not reach the session. Jump from Show Waiting Agents to see why.";
  return `${confirmed ? "Jumped" : "Tried to jump"} to the session's ${reached}.`;
}

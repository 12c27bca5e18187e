import * as z from "zod";
import type { Track } from "../events";
import { lenient, name } from "../kit/fields";
import type { World } from "../world";
import type { Status } from "./daemon";
import { isForm, openForm, type Form } from "./forms";
import { withOpenRequests } from "./subscription";
import type { Thread } from "./thread";

const elicitation = z.object({
  serverName: z.string(),
  message: z.string(),
  _meta: lenient(z.object({ codex_approval_kind: name })),
});

function toForm(method: string, params: unknown): Form | undefined {
  const request = method === "mcpServer/elicitation/request" ? elicitation.safeParse(params).data : undefined;
  // Codex asks for its own permission to run a server's tool in the same way.
  const isServers = request && !request._meta?.codex_approval_kind;
  return isServers ? { server: request.serverName, message: request.message } : undefined;
}

/** Returns a function that asks the daemon for a thread's forms, once for each wait that no hook explains. */
export function createFormFinder(world: World) {
  const asked = new WeakSet<Status>();

  return async function findForms({ conversation, follower, view, report }: Track<Thread>): Promise<void> {
    const { home, turn, daemon } = follower;
    const statusOf = (id: string) => (id === conversation ? daemon.status : daemon.subagents.get(id));
    const isExplained = view().requests.some((open) => (isForm(open) ? open.parts : open.kind === "permission"));
    if (!home || !turn.usesMcp || isExplained) return;

    for (const id of [conversation, ...daemon.subagents.keys()]) {
      const status = statusOf(id);
      if (!status?.activeFlags.includes("waitingOnApproval") || asked.has(status)) continue;
      asked.add(status);
      await withOpenRequests({ world, home, thread: id }, toForm, (forms) => {
        const events = forms.map((form) => openForm(form, id !== conversation));
        // A later status may be that of another wait, and is asked about in its turn.
        if (statusOf(id) === status) report(follower.news(events), "daemon");
      });
    }
  };
}

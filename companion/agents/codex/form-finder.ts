import * as z from "zod";
import type { ObserverContext } from "../legacy";
import { about } from "../legacy";
import { lenient, name } from "../kit/fields";
import { withOpenRequests } from "./answers";
import type { Status } from "./daemon";
import { isForm, openForm, type Form } from "./forms";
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
export function createFormFinder({ sessions, report, clock }: ObserverContext) {
  const asked = new WeakSet<Status>();

  return async function findForms(thread: Thread): Promise<void> {
    const { id: own, row, home, usesMcp } = thread;
    const statusOf = (id: string) => (id === own ? thread.status : thread.subagents.get(id));
    const requests = sessions.get(row)?.requests ?? [];
    const isExplained = requests.some((open) => (isForm(open) ? open.parts : open.kind === "permission"));
    if (!home || !usesMcp || isExplained) return;

    for (const id of [own, ...thread.subagents.keys()]) {
      const status = statusOf(id);
      if (!status?.activeFlags.includes("waitingOnApproval") || asked.has(status)) continue;
      asked.add(status);
      await withOpenRequests({ home, thread: id }, toForm, (forms) => {
        const claims = forms.map((form) => openForm(form, id !== own));
        // A later status may be that of another wait, and is asked about in its turn.
        if (statusOf(id) === status) report(about(row, claims, "daemon", clock.now()));
      });
    }
  };
}

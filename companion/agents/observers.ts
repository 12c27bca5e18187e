import { BeckonError } from "../../shared/errors";
import type { Session } from "../sessions/session";
import type { Hook, Host } from "./agent";
import { AGENTS } from "./index";

/** Starts every agent's observer, and routes to the right one. */
export async function observeAgents(folders: Record<string, string[]>, host: Omit<Host, "folders">) {
  const started = AGENTS.map(
    async ({ name, observe }) => [name, await observe({ ...host, folders: folders[name] ?? [] })] as const,
  );
  const observers = new Map(await Promise.all(started));

  return {
    forget: (session: Session) => observers.get(session.facts.agent)?.forget(session),
    hook(agent: string, hook: Hook) {
      const observer = observers.get(agent);
      if (observer) return observer.hook(hook);
      throw new BeckonError(
        "not-found",
        `Beckon knows no agent "${agent}".`,
        `Use one of: ${[...observers.keys()].join(", ")}.`,
      );
    },
  };
}

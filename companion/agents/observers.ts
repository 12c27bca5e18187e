import { BeckonError } from "../../shared/errors";
import type { Session } from "../sessions/session";
import type { Hook, Host, Reply } from "./agent";
import { AGENTS } from "./index";
import { script } from "./script";

/** Starts every agent's observer, and routes to the right one. */
export async function observeAgents(folders: Record<string, string[]>, host: Omit<Host, "folders">) {
  const started = [...AGENTS, script].map(
    async ({ name, observe }) => [name, await observe({ ...host, folders: folders[name] ?? [] })] as const,
  );
  const observers = new Map(await Promise.all(started));
  const queues = new Map<string, Promise<unknown>>();

  return {
    of: (session: Session) => observers.get(session.facts.agent),
    forget: (session: Session) => observers.get(session.facts.agent)?.forget?.(session),
    hook(agent: string, hook: Hook): Promise<Reply | void> {
      const observer = observers.get(agent);
      if (!observer) {
        const remedy = `Use one of: ${[...observers.keys()].join(", ")}.`;
        throw new BeckonError("not-found", `Beckon knows no agent "${agent}".`, remedy);
      }
      // A hook that has to look up its process must not be overtaken by the next.
      const done = (queues.get(agent) ?? Promise.resolve()).then(() => observer.hook(hook));
      queues.set(agent, Promise.allSettled([done]));
      return done;
    },
  };
}

export type Observers = Awaited<ReturnType<typeof observeAgents>>;

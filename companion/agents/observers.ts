import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import * as z from "zod";
import { BeckonError } from "../../shared/errors";
import type { Answer, Problem } from "../../shared/protocol";
import type { Evidence, Request } from "../sessions/evidence";
import type { Change } from "../sessions/ledger";
import type { Session } from "../sessions/session";
import type { Problems } from "../system/problems";
import type { Delivery, Hold, Hook, Observer, ObserverContext, Source } from "./agent";
import { createHolds } from "./holds";
import { parsePayload } from "./kit/fields";
import { withoutPartialOffer } from "./kit/partial";
import { createOrders } from "./orders";
import { createSupervisor } from "./supervisor";

type SharedContext = Omit<ObserverContext, "folders" | "supervise" | "orders" | "isDisconnected"> & {
  isDisconnected(agent: string, folder: string): boolean;
};

/** The hook script must be given its memo within its 0.3 s. */
const MAX_MEMO_LENGTH = 1_000_000;
const keptByHook = z.object({ session: z.string(), request: z.string(), memo: z.unknown() });

/** Starts an observer for each source, and routes hooks and answers to the right one. */
export async function observeAgents(
  sources: Source[],
  folders: Record<string, string[]>,
  shared: SharedContext,
  problems: Problems,
  /** When each agent last sent a hook. It is updated in place. */
  heardAt: Record<string, number>,
) {
  const [holds, orders] = [createHolds(shared), createOrders(shared.clock)];
  const starting = sources.map(async (source) => {
    const isDisconnected = (folder: string) => shared.isDisconnected(source.name, folder);
    const context = { ...shared, orders, isDisconnected, folders: folders[source.name] ?? [] };
    return [source.name, await startObserver(source, context, problems)] as const;
  });
  const observers = new Map(await Promise.all(starting));
  const observerOf = ({ facts }: Session) => observers.get(facts.agent)?.current();

  function issue(hold: Hold): { ticket?: string; keep?: string } {
    const { session, key, memo } = hold;
    const request = shared.sessions.get(session)?.requests.find((open) => open.key === key)?.id;
    const keep = memo === undefined ? "" : JSON.stringify({ session, request, memo });
    return { ticket: holds.issue(hold), keep: keep.length <= MAX_MEMO_LENGTH ? keep : "" };
  }

  return {
    observerOf,
    orders,
    awaitAnswer: holds.wait,

    /** As `awaitAnswer`, for a hook that an earlier companion held. It never opens a request. */
    async awaitAnswerAgain(kept: unknown, gone: Promise<unknown>): Promise<object | undefined> {
      const { memo, ...ids } = parsePayload(keptByHook, kept);
      const session = shared.sessions.get(ids.session);
      const request = session?.requests.find(({ id }) => id === ids.request);
      const hold = session && request && observerOf(session)?.renewHold?.(session, request, memo);
      return holds.wait((hold && holds.issue(hold)) ?? "", gone);
    },

    /** Resolves with what the hook script is to print, or with a ticket for `awaitAnswer` and a text to keep. */
    async hear(agent: string, hook: Hook): Promise<{ print?: string; ticket?: string; keep?: string }> {
      const observer = observers.get(agent);
      if (!observer) {
        const remedy = `Use one of: ${[...observers.keys()].join(", ")}.`;
        throw new BeckonError("not-found", `Beckon knows no agent "${agent}".`, remedy);
      }
      const output = await observer.hear(hook);
      heardAt[agent] = hook.at;
      return output && "hold" in output ? issue(output.hold) : { ...output };
    },

    /** Undefined if the agent was no longer there to take the answer. */
    answer: async (session: Session, request: Request, answer: Answer): Promise<Delivery | undefined> =>
      observerOf(session)?.answer?.(session, request, answer) ?? holds.deliver(request.id, answer),

    reveal: async (session: Session): Promise<void> => observerOf(session)?.reveal?.(session),

    /** Lets go of the hooks whose requests have closed, and of the sessions that have left the list. */
    follow(changes: Change[], evidence: Evidence[]) {
      for (const { session } of evidence) holds.sweep(session);
      for (const { session } of changes) holds.sweep(session.id);
      for (const { session, row } of changes) if (!row) observerOf(session)?.forget?.(session);
    },
  };
}

export type Observers = Awaited<ReturnType<typeof observeAgents>>;

/** An observer that fails to start is listed among the problems, and is started again by its next hook. */
async function startObserver(
  { name, observe }: Source,
  context: Omit<ObserverContext, "supervise">,
  problems: Problems,
) {
  /** Why the core turned down some of the evidence from the current hook. */
  let refusal: Problem | undefined;
  /** The time of the latest partial hook, which its evidence bears. A witness may report while that hook is heard. */
  let partialAt: number | undefined;
  function report(evidence: Evidence[]) {
    const problem = context.report(evidence.map((each) => withoutPartialOffer(each, each.at === partialAt)));
    refusal ??= problem;
    return problem;
  }
  const supervise = createSupervisor(name, problems, report);

  async function start(): Promise<Observer | undefined> {
    const attempt = new AbortController();
    const { signal } = attempt;
    setMaxListeners(0, signal);
    context.signal.addEventListener("abort", () => attempt.abort(), { signal });
    const started = await supervise("sessions", () => observe({ ...context, signal, report, supervise }));
    if (!started || context.signal.aborted) attempt.abort();
    return started;
  }
  let observer = await start();

  async function hear(hook: Hook) {
    observer ??= await start();
    refusal = undefined;
    partialAt = hook.partial ? hook.at : undefined;
    const output = await observer?.hook(hook);
    if (refusal) throw BeckonError.from(refusal);
    // An answer is built from the payload, so part of a payload gets none.
    return (!hook.partial && output) || undefined;
  }
  // A hook that has to look up its process must not be overtaken by the next.
  const inTurn = pLimit(1);
  return { current: () => observer, hear: (hook: Hook) => inTurn(hear, hook) };
}

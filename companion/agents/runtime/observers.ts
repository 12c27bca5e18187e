import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import type { Answer } from "../../../shared/methods";
import type { Request } from "../../sessions/evidence";
import type { Change } from "../../sessions/ledger";
import type { Session } from "../../sessions/session";
import type { Problems } from "../../system/problems";
import type { Delivery } from "../commands";
import { parsePayload } from "../kit/fields";
import type { Hook } from "../observer";
import { createHolds } from "./holds";
import { createOrders } from "./orders";
import { createPanePoll } from "./pane-poll";
import type { Listener, SessionHold, Source, SourceContext, Surroundings } from "./source";
import { createSupervisor } from "./supervisor";

/** The hook script must be given its memo within its 0.3 s. */
const MAX_MEMO_LENGTH = 1_000_000;
const keptByHook = z.object({ session: z.string(), request: z.string(), memo: z.unknown() });

/** Starts each source, and routes hooks and answers to the right one. */
export async function observeAgents(
  sources: Source[],
  around: Surroundings,
  problems: Problems,
  /** When each agent last sent a hook. It is updated in place. */
  heardAt: Record<string, number>,
) {
  const { sessions, world, clock, signal } = around;
  const holds = createHolds(around);
  const orders = createOrders(clock);
  const panes = createPanePoll(world, clock, signal);
  const starting = sources.map(async (source) => {
    const supervise = createSupervisor(source.name, problems);
    return [source.name, await keepStarted(source, { ...around, orders, panes, supervise })] as const;
  });
  const listeners = new Map(await Promise.all(starting));
  const listenerOf = ({ facts }: Session) => listeners.get(facts.agent)?.current();
  const controlsOf = (session: Session) => listenerOf(session)?.controlsOf?.(session);

  function issue(hold: SessionHold): { ticket?: string; keep?: string } {
    const { session, key, memo } = hold;
    const request = sessions.get(session)?.requests.find((open) => open.key === key)?.id;
    const keep = memo === undefined ? "" : JSON.stringify({ session, request, memo });
    return { ticket: holds.issue(hold), keep: keep.length <= MAX_MEMO_LENGTH ? keep : "" };
  }

  return {
    controlsOf,
    orders,
    awaitAnswer: holds.wait,

    /** As `awaitAnswer`, for a hook that an earlier companion held. It never opens a request. */
    async awaitAnswerAgain(kept: unknown, gone: Promise<unknown>): Promise<object | undefined> {
      const { memo, ...ids } = parsePayload(keptByHook, kept);
      const session = sessions.get(ids.session);
      const request = session?.requests.find(({ id }) => id === ids.request);
      const controls = session && controlsOf(session);
      const hold = request && controls?.commands.renewHold?.(controls.track, request, memo);
      return holds.wait((hold && holds.issue({ ...hold, session: ids.session })) ?? "", gone);
    },

    /** Resolves with what the hook script is to print, or with a ticket for `awaitAnswer` and a text to keep. */
    async hear(agent: string, hook: Hook): Promise<{ print?: string; ticket?: string; keep?: string }> {
      const listener = listeners.get(agent);
      if (!listener) {
        const remedy = `Use one of: ${[...listeners.keys()].join(", ")}.`;
        throw new BeckonError("not-found", `Beckon knows no agent "${agent}".`, remedy);
      }
      const output = await listener.hear(hook);
      heardAt[agent] = hook.at;
      return output && "hold" in output ? issue(output.hold) : { ...output };
    },

    /** Undefined if the agent was no longer there to take the answer. */
    async answer(session: Session, request: Request, answer: Answer): Promise<Delivery | undefined> {
      const controls = controlsOf(session);
      return controls?.commands.answer?.(controls.track, request, answer) ?? holds.deliver(request.id, answer);
    },

    async reveal(session: Session): Promise<void> {
      const controls = controlsOf(session);
      await controls?.commands.reveal?.(controls.track);
    },

    /** Lets go of the hooks whose requests have closed, and of the sessions that have left the list. */
    takeUpdate(changes: Change[], touched: string[]) {
      for (const session of touched) holds.sweep(session);
      for (const { session, row } of changes) {
        holds.sweep(session.id);
        if (!row) listenerOf(session)?.forget?.(session);
      }
    },
  };
}

export type Observers = Awaited<ReturnType<typeof observeAgents>>;

/** A source that fails to start is listed among the problems, and is started again by its next hook. */
async function keepStarted(source: Source, context: SourceContext) {
  async function start(): Promise<Listener | undefined> {
    const attempt = new AbortController();
    const { signal } = attempt;
    setMaxListeners(0, signal);
    context.signal.addEventListener("abort", () => attempt.abort(), { signal });
    const started = await context.supervise("sessions", () => source.start({ ...context, signal }));
    if (!started || context.signal.aborted) attempt.abort();
    return started;
  }
  let listener = await start();

  async function hear(hook: Hook) {
    listener ??= await start();
    return listener?.hear(hook);
  }
  // A hook that has to look up its process must not be overtaken by the next.
  const inTurn = pLimit(1);
  return { current: () => listener, hear: (hook: Hook) => inTurn(hear, hook) };
}

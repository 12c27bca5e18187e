// The interface of the agents that have yet to move to the runtime.
import { BeckonError } from "../../shared/errors";
import type { Answer, Problem } from "../../shared/protocol";
import type { Guard } from "../conflicts/guard";
import type { Claim as CoreClaim, Request } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import type { Notes } from "../sessions/notes";
import type { Session } from "../sessions/session";
import type { Clock } from "../system/clock";
import type { Usage } from "../usage/usage";
import type { Agent as NewAgent } from "./agent";
import { abilitiesOf, type Commands, type Delivery, type Exchange } from "./commands";
import { withoutPartialOffer } from "./kit/partial";
import type { Hook, Track } from "./observer";
import type { Orders } from "./runtime/orders";
import type { HookOutput, SessionHold as Hold, Source } from "./runtime/source";
import type { Supervise } from "./runtime/supervisor";
import { viewOf } from "./runtime/view";

export type { Delivery, Exchange, Hook, HookOutput };
export type Claim = CoreClaim | { type: "noted"; notes: Notes };
export type Evidence = Claim & { session: string; at: number; source: string };
export type Agent = Omit<NewAgent, "observe"> & { observe(context: ObserverContext): Promise<Observer> };
export const about = (session: string, claims: Claim[], source: string, at: number): Evidence[] =>
  claims.map((claim) => ({ ...claim, session, source, at }));

/** What the companion lends to an agent's observer. */
export interface ObserverContext {
  /** The config folders that setup connected. */
  folders: string[];
  /** Whether the user has disconnected a config folder. Witnesses in such a folder must be ignored. */
  isDisconnected(folder: string): boolean;
  sessions: Sessions;
  clock: Clock;
  /** Whether the user wants rows for runs that have no terminal. */
  listHeadless(): boolean;
  /** Returns the reason if there was no room for some of the evidence. */
  report(evidence: Evidence[]): Problem | undefined;
  supervise: Supervise;
  orders: Orders;
  guard: Pick<Guard, "wrote" | "check">;
  usage: Pick<Usage, "note">;
  /** Raises a one-off alert about a session. */
  warn(session: string, title: string, message: string): void;
  signal: AbortSignal;
}

export interface Observer {
  /** Called for one hook at a time, while its script waits. Throws a BeckonError to refuse the payload. */
  hook(hook: Hook): HookOutput | void | Promise<HookOutput | void>;
  /** For an agent that is not answered through a held hook. Undefined if the request was no longer open. */
  answer?(session: Session, request: Request, answer: Answer): Promise<Delivery | undefined>;
  /** Asks the agent about an open request: which answers it takes now, and any parts that its hook left out. */
  inspect?(session: Session, request: Request): Promise<Pick<Request, "offer" | "parts" | "cannotAnswer"> | undefined>;
  /** Reads the last exchange from the agent's own transcript. */
  recall?(session: Session): Exchange | Promise<Exchange>;
  /** The tool at work, where hooks tell it. */
  activity?(session: Session): string | undefined;
  /** After a restart: reports the text of the session's requests again, where the agent still has it. */
  recover?(session: Session): void | Promise<void>;
  /** After a restart: holds a hook again, given its `memo`. Undefined unless its request is surely still open. */
  renewHold?(session: Session, request: Request, memo: unknown): Hold | undefined;
  control?: Control;
  /** Selects the agent's own tab for a session whose facts say `isInHiddenTab`. Throws if it cannot. */
  reveal?(session: Session): Promise<void>;
  /** The session has left the list. */
  forget?(session: Session): void;
}

/** The agent's own route for a prompt or an interrupt. Each resolves once the agent has taken it, or throws. */
export interface Control {
  /** Why the route is not open to this session, if it is not. */
  obstacle(session: Session): string | undefined;
  /** Why a route that is open would take an interrupt, but no reply. */
  obstacleToReply(session: Session): string | undefined;
  reply(session: Session, text: string): Promise<void>;
  interrupt(session: Session): Promise<void>;
}

export function legacy(agent: Agent): NewAgent {
  const start: Source["start"] = async (around) => {
    let refusal: Problem | undefined;
    let partialAt: number | undefined;
    let abilities: string[] | undefined = undefined;
    function report(evidence: Evidence[]) {
      const core = evidence.flatMap((each) => (each.type === "noted" ? [] : each));
      const problem = around.report(
        core.map((each) => {
          if (each.type === "seen") return { ...each, facts: { ...each.facts, abilities } };
          return each.type === "request-opened"
            ? ({ ...each, ...withoutPartialOffer(each, each.at === partialAt) } as typeof each)
            : each;
        }),
      );
      for (const each of evidence) if (each.type === "noted") around.annotate(each.session, each.notes);
      refusal ??= problem;
      return problem;
    }
    const isDisconnected = (folder: string) => around.isDisconnected(agent.name, folder);
    const observer = await agent.observe({ ...around, report, isDisconnected, folders: around.foldersOf(agent.name) });
    const { recall: read, control, ...others } = observer;
    const commands = {
      ...others,
      ...control,
      read,
      whyUnreachable: control?.obstacle,
      whyNoReply: control?.obstacleToReply,
    } as unknown as Commands;
    abilities = abilitiesOf(commands);
    return {
      async hear(hook) {
        refusal = undefined;
        partialAt = hook.partial ? hook.at : undefined;
        const output = await observer.hook(hook);
        if (refusal) throw BeckonError.from(refusal);
        return (!hook.partial && output) || undefined;
      },
      controlsOf(session) {
        const view = () => viewOf(around.sessions.get(session.id));
        const track = { ...session, view, report() {}, activity: () => observer.activity?.(session) };
        return { track: track as unknown as Track, commands };
      },
      forget: observer.forget,
    };
  };
  return { ...agent, start } as unknown as NewAgent;
}

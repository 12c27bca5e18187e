import type { Remedy } from "../../shared/errors";
import type { Answer, Offer, Problem } from "../../shared/protocol";
import type { Guard } from "../conflicts/guard";
import type { Evidence, Request } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import type { Session } from "../sessions/session";
import type { Clock } from "../system/clock";
import type { Usage } from "../usage/usage";
import type { HookSetup, InstallPlan } from "./install/plan";
import type { LaunchRule } from "./kit/launch";
import type { Orders } from "./orders";

/** Anything that sends hooks: an agent, or a script that runs `beckon report`. */
export interface Source {
  /** The name used in hook commands and in rows. */
  name: string;
  /** Starts its witnesses. Resolves once sessions that are already running have been reported. */
  observe(context: ObserverContext): Promise<Observer>;
}

/** All that the rest of Beckon knows of one coding agent. */
export interface Agent extends Source {
  label: string;
  /** The name of its executable. */
  program: string;
  /** The oldest and the newest version that Beckon was tested with, for each line of releases. */
  testedVersions: { from: string; to: string }[];
  /** Set if `--version` is slow or leaves files behind. The version is then read from this package's manifest. */
  npmPackage?: string;
  install: InstallPlan;
  /** The arguments that start the agent with a first prompt. Typing the prompt at start-up would lose its Enter. */
  promptArgs(prompt: string): string[];
  /** The options and variables that a resumed session must be given again. */
  launchRule: LaunchRule;
  /** The flags and variables with which the agent loads no hooks or plugins of the user's. */
  silencers?: string[];
  /** The agent's environment variables that the hook script is to send. */
  variables?: string[];
  /** Shell code that the hook script runs before anything else, with the agent's name as `$1`. */
  hookPrelude?: string;
  /** A sentence for `beckon usage` on how this agent's usage limits become known. */
  usageHint?: Remedy;
  /** For `beckon run`: the arguments that give one session Beckon's hooks, and how to clear up after it. */
  run?: { prepare(args: string[], setup: HookSetup): string[]; cleanUp(setup: HookSetup): Promise<void> };
  /** What `beckon demo` plays. */
  demo?: Scene[];
}

export type Scene = { caption: string; hooks: { event: string; project: string; payload: object }[] };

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
  guard: Pick<Guard, "isOn" | "wrote" | "check">;
  usage: Pick<Usage, "note">;
  /** Raises a one-off alert about a session. */
  warn(session: string, title: string, message: string): void;
  signal: AbortSignal;
}

/**
 * Runs one reading of a witness. If that throws, it resolves with undefined, the failure is shown as a problem until a
 * later reading works, and the evidence from `lost` is reported, which hands the sessions back to their hooks.
 */
export type Supervise = <T>(
  witness: string,
  read: () => T | Promise<T>,
  lost?: () => Evidence[],
) => Promise<T | undefined>;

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

/** An answer that has been handed to its agent. */
export interface Delivery {
  /** Whether the agent shows that it took the answer. Rejects if it shows that its terminal was first. */
  confirm(): Promise<boolean>;
}

export interface Exchange {
  prompt?: string;
  reply?: string;
  activity?: string;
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

export interface Hook {
  event: string;
  payload: unknown;
  /** The variables that the agents and the terminal drivers have asked the hook script for. */
  env: Record<string, string>;
  /** The pid of whatever ran the script. */
  parent?: number;
  at: number;
  /** The hook script had timed out before its request was read, so the event happened some time before `at`. */
  late?: boolean;
  /** The payload is only the start of what was sent. Its later fields are missing, and `isCut` tells which objects. */
  partial?: boolean;
}

/** What the hook script is to print, or that it is to wait for an answer. */
export type HookOutput = { print: string } | { hold: Hold };

/** A hook that will wait for the answer to one request. */
export interface Hold {
  session: string;
  key: string;
  offer: Offer;
  /** What the hook is to keep, and to hand to `renewHold` of the next companion if this one stops. */
  memo?: unknown;
  /** What the hook prints to give this answer. */
  output(answer: Answer): object;
  /** Called once the hook has been given the answer. See `Delivery`. */
  confirm(answer: Answer): Promise<boolean>;
}

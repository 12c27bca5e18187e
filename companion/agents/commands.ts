import type { Answer, Offer } from "../../shared/methods";
import type { Request } from "../sessions/evidence";
import type { Track } from "./events";

/** What Beckon can ask of an agent. Each resolves once the agent has taken it, or throws. */
export interface Commands<Signal = unknown, F = unknown> {
  /** Reads the last exchange from the agent's own record. */
  read(track: Track<F>): Exchange | Promise<Exchange>;

  /** One route for an answer: the hook waits for it. `opened` is the key of the request that the hook opened, if any. */
  hold?(track: Track<F>, signal: Signal, opened: string | undefined): Hold | undefined;
  /** The other route. Undefined if the request was no longer open. */
  answer?(track: Track<F>, request: Request, answer: Answer): Promise<Delivery | undefined>;
  /** Asks the agent about an open request: which answers it takes now, and any parts that its hook left out. */
  inspect?(track: Track<F>, request: Request): Promise<Pick<Request, "offer" | "parts" | "cannotAnswer"> | undefined>;

  /** After a restart: reports the text of the open requests again, where the agent still has it. */
  recover?(track: Track<F>): void | Promise<void>;
  /** After a restart: holds a hook again, given its `memo`. Undefined unless its request is surely still open. */
  renewHold?(track: Track<F>, request: Request, memo: unknown): Hold | undefined;

  reply?(track: Track<F>, text: string): Promise<void>;
  /** Sends a text into the running turn, never over a dialog. It may take until the tool at work has ended to resolve. */
  steer?(track: Track<F>, text: string): Promise<void>;
  /** What else steering does in this agent, which the user is told beforehand. */
  steerWarning?: string;
  interrupt?(track: Track<F>): Promise<void>;
  /** Why this session takes neither a reply nor an interrupt, if it does not. */
  whyUnreachable?(track: Track<F>): string | undefined;
  /** Why a session that would take an interrupt takes no reply. */
  whyNoReply?(track: Track<F>): string | undefined;

  /** Selects the agent's own tab for a session whose facts say `isInHiddenTab`. */
  reveal?(track: Track<F>): Promise<void>;
}

/** What clients are told that an agent can do. */
export function abilitiesOf({ read, hold, answer, reply, steer, interrupt }: Commands<never, never>): string[] {
  const routes = { read, answer: hold ?? answer, reply, steer, interrupt };
  return Object.entries(routes).flatMap(([ability, route]) => (route ? ability : []));
}

export interface Exchange {
  /** The earliest prompt in the part of the record that was read, which can serve as a title. */
  firstPrompt?: string;
  prompt?: string;
  reply?: string;
  activity?: string;
}

/** An answer that has been handed to its agent. */
export interface Delivery {
  /** Whether the agent shows that it took the answer. Rejects if it shows that its terminal was first. */
  confirm(): Promise<boolean>;
}

/** A hook that will wait for the answer to the request with this key. */
export interface Hold {
  key: string;
  offer: Offer;
  /** What the hook is to keep, and to hand to `renewHold` of the next companion if this one stops. */
  memo?: unknown;
  /** What the hook prints to give this answer. */
  output(answer: Answer): object;
  /** Called once the hook has been given the answer. See `Delivery`. */
  confirm(answer: Answer): Promise<boolean>;
}

import type { Problem } from "../../../shared/protocol";
import type { Claim, Facts, ProcessId } from "../../sessions/evidence";
import type { AgentEvent, Track } from "../events";
import { about, rowId } from "../kit/claims";
import type { Follower, Role } from "../observer";
import { createReporter, type Reporter } from "./reporter";
import type { Surroundings } from "./source";
import { viewOf } from "./view";

/** The process that a sighting comes from, as far as that is known. */
export interface Sender {
  process?: ProcessId;
  role?: Role;
  /** The variables of its hook. */
  env?: Record<string, string>;
  /** It is known from a hook that it ran, and not by the agent's naming it. Unless it is a server, it shows the row. */
  isCaller?: boolean;
  /** It was looked for and not found: it has exited, or its hook has given up. */
  isUntraced?: boolean;
  /** It can have several conversations at once. */
  holdsMany?: boolean;
}

export interface TrackOptions<F> {
  agent: string;
  agentLabel: string;
  abilities: string[];
  warnsOfConflicts: boolean;
  conversation: string;
  follower: F;
  /** The id of the row that an earlier companion gave it. */
  restoredId?: string;
  onReport(events: AgentEvent[]): void;
  onEnd(): void;
}

/** Gives one conversation in one process a row, for as long as it is to have one. */
export function createTrack<F extends Follower<never>>(around: Surroundings, options: TrackOptions<F>) {
  const { sessions, clock } = around;
  const { agent, agentLabel, abilities, conversation, follower, restoredId } = options;
  const reporterFor = (id: string) => createReporter(around, id, options.warnsOfConflicts);
  let reporter: Reporter | undefined = restoredId ? reporterFor(restoredId) : undefined;
  let sender: Sender = {};
  /** The row has yet to be told of the latest sender. */
  let hasNewSender = true;
  /** The ids of the rows whose place the next report takes. */
  let predecessors: string[] = [];
  let isOver = false;

  const view = () => viewOf(reporter && sessions.get(reporter.session));

  function ownFacts(): Facts {
    const { process, role, env = {}, isCaller } = sender;
    // A server's variables are those of whichever terminal happened to start it.
    const terminal = isCaller && role !== "server" ? { process, env } : undefined;
    return { agent, agentLabel, agentSessionId: conversation, abilities, process, terminal };
  }

  function freeRowId(): string {
    const plain = rowId(agent, conversation);
    return sessions.get(plain) ? rowId(agent, `${conversation}.${sender.process?.pid}`) : plain;
  }

  const isHidden = () => sender.role === "headless" && !around.listHeadless();
  const wantsRow = (events: AgentEvent[]) => !isHidden() && (follower.wantsRow?.(view(), events) ?? true);

  function removeRows(source: string, at: number) {
    const ids = [...predecessors, ...(reporter ? [reporter.session] : [])];
    predecessors = [];
    reporter = undefined;
    around.report(ids.flatMap((id) => about(id, [{ type: "ended" }], source, at)));
  }

  /** Brings the row into the list, in place of any that it takes over from. */
  function takePlace(source: string, at: number): Problem | undefined {
    if (reporter && !predecessors.length) return undefined;
    const id = reporter?.session ?? freeRowId();
    const succession = predecessors.map((previous): Claim => ({ type: "replaces", previous }));
    predecessors = [];
    const refusal = around.report(about(id, [{ type: "seen", facts: ownFacts() }, ...succession], source, at));
    if (!refusal) reporter ??= reporterFor(id);
    return refusal;
  }

  function report(events: AgentEvent[], source: string, at = clock.now()): Problem | undefined {
    if (isOver) return undefined;
    if (!wantsRow(events)) {
      removeRows(source, at);
      return undefined;
    }
    const refusal = takePlace(source, at);
    const all: AgentEvent[] = hasNewSender ? [{ type: "seen", facts: ownFacts() }, ...events] : events;
    hasNewSender = false;
    const refusals = all.map((event) => reporter?.report(event, event.source ?? source, event.at ?? at));
    options.onReport(events);
    return refusal ?? refusals.find(Boolean);
  }

  /** Stops following, and returns the id of the row, which is left to a successor. */
  function retire(): string | undefined {
    if (isOver) return undefined;
    isOver = true;
    follower.stop?.();
    options.onEnd();
    return reporter?.session;
  }

  const track: Track<F> = {
    conversation,
    follower,
    get pid() {
      return sender.process?.pid;
    },
    view,
    report,
    end(source) {
      if (retire()) removeRows(source, clock.now());
    },
    activity: () => reporter?.activity(),
    steps: () => reporter?.steps() ?? [],
    todos: () => reporter?.todos() ?? [],
    commands: () => reporter?.commands() ?? [],
  };

  return Object.assign(track, {
    retire,
    isHidden,
    rowId: () => reporter?.session,
    sender: () => sender,
    /** The core removes a row by itself when its process exits. */
    hasLostRow: () => !!reporter && !sessions.get(reporter.session),
    replace: (id: string) => predecessors.push(id),
    meet(news: Sender) {
      sender = news;
      hasNewSender = true;
    },
  });
}

/** A track as the runtime has it. */
export type OwnTrack<F extends Follower<never>> = ReturnType<typeof createTrack<F>>;

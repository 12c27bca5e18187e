import { BeckonError } from "../../../shared/errors";
import type { Agent } from "../agent";
import { abilitiesOf } from "../commands";
import type { AgentEvent } from "../events";
import { callerOf } from "../kit/caller";
import { withoutPartialOffer } from "../kit/partial";
import type { Follower, Hook, Host, Response, Sighting } from "../observer";
import { watchApprovals } from "./approvals";
import { watchSigns } from "./pane-signs";
import { createRoster } from "./roster";
import type { HookOutput, Listener, Source, SourceContext } from "./source";
import { watchStopHooks } from "./stop-hooks";
import { createTrack, type OwnTrack, type Sender } from "./track";
import { watchTranscripts } from "./transcripts";

type Track = OwnTrack<Follower>;

export const sourceOf = (agent: Agent): Source => ({ name: agent.name, start: (context) => follow(agent, context) });

/** Follows one agent's sessions, as its observer describes. */
async function follow(agent: Agent, context: SourceContext): Promise<Listener> {
  const { name } = agent;
  const { world, clock, signal, sessions, supervise } = context;

  const roster = createRoster<Follower>(context, (origin, onEnd, restoredId) => {
    const track: Track = createTrack(context, {
      agent: name,
      agentLabel: agent.label,
      abilities: abilitiesOf(observer.commands),
      warnsOfConflicts: !observer.asksBeforeWriting,
      conversation: origin.conversation,
      follower: observer.follow({ ...origin, runner: () => track.sender() }),
      restoredId,
      onReport: (events) => afterReport(track, events),
      onEnd() {
        transcripts.close(track);
        onEnd();
      },
    });
    return track;
  });

  const host: Host<Follower> = {
    ...world,
    clock,
    signal,
    supervise,
    orders: context.orders,
    watchedUntil: context.watchedUntil,
    folders: context.foldersOf(name),
    isDisconnected: (folder) => context.isDisconnected(name, folder),
    tracks: roster.tracks,
    enter: (sighting) => roster.enter(sighting, namedIn(sighting)),
    watchPanes: (watcher) => context.panes.add(watcher, supervise, signal),
    noteLimits: (conversation, account, limits) =>
      context.usage.note(conversation, { agent: name, agentLabel: agent.label, account }, limits),
  };
  const observer = agent.observe(host);
  const signs = observer.pane && watchSigns(observer.pane, host);
  const approvals = observer.shell && watchApprovals(observer.shell, host);
  const stopHooks = observer.reportsStopping && watchStopHooks(observer.shell ?? "plain", host);
  const transcripts = watchTranscripts(agent, host);

  function afterReport(track: Track, events: AgentEvent[]) {
    signs?.afterReport(track);
    approvals?.afterReport(track);
    stopHooks?.afterReport(track, events);
  }

  function namedIn({ process, role, isUntraced }: Sighting): Sender {
    return { process, role, isUntraced, holdsMany: observer.holdsMany || role === "server" };
  }

  async function senderOf(sighting: Sighting, { parent, env }: Hook): Promise<Sender> {
    if (!observer.roleOf) return namedIn(sighting);
    const isInDoubt = !!parent && roster.needsLookUp(sighting, env);
    const caller = isInDoubt ? await callerOf(parent, world.processes) : undefined;
    if (!caller) return { ...namedIn(sighting), env, isCaller: true, isUntraced: isInDoubt };
    const process = { pid: caller.pid, start: caller.start };
    const known = roster.tracks(sighting.conversation).find(({ pid }) => pid === caller.pid);
    const isSure = known?.sender().isCaller;
    const role = sighting.role ?? (isSure ? known.sender().role : await observer.roleOf(caller));
    // With no terminal, an editor drives the process, and may open many conversations in it.
    const holdsMany = observer.holdsMany || role === "server" || !caller.tty;
    return { process, role, env, isCaller: true, holdsMany };
  }

  function close(track: Track, { isUntraced }: Sender, source: string, at: number) {
    const heir = track.rowId() && observer.heirOf?.(track);
    if (heir) {
      const sighting: Sighting = { conversation: heir.conversation, phase: "opened", replaces: [track] };
      roster.enter(sighting, track.sender())?.report([{ type: "seen", facts: heir.facts }], source, at);
    }
    // The hook may be another process's. If it was this one's, its exit will end the row.
    const mayStay = isUntraced && track.pid && world.processes.exists(track.pid);
    if (mayStay) track.report([{ type: "seen", facts: { isLeaving: true } }], source, at);
    else track.end(source);
  }

  /** Returns the events that it has reported. */
  function tell(
    track: Track,
    { phase, signal }: Sighting & { signal: unknown },
    sender: Sender,
    hook: Hook,
  ): AgentEvent[] {
    const { event, at, partial = false } = hook;
    const source = `${event} hook`;
    // Without a process, the next conversation could not be tied to this row.
    if (phase === "closed" || (phase === "cleared" && !track.pid)) {
      close(track, sender, source, at);
      return [];
    }
    transcripts.read(track);
    observer.catchUp?.(signal, track);
    const heard = track.isHidden() ? [] : track.follower.hear(signal, track.view(), at);
    const events = heard.map((each) => withoutPartialOffer(each, partial));
    if (phase === "opened" || events.some(({ type }) => type !== "seen")) signs?.beforeHook(track, at);
    const refusal = track.report(events, source, at);
    signs?.afterHook();
    transcripts.follow(track);
    const hasAsked = events.some(({ type }) => type === "request-opened");
    approvals?.afterHook(track, hasAsked);
    if (refusal) throw BeckonError.from(refusal);
    return events;
  }

  async function toPrint(response: Response, session: string | undefined, at: number): Promise<HookOutput | undefined> {
    const reason = session && (await context.guard.check(session, response.willWrite, at));
    return reason ? { print: response.warn(reason) } : undefined;
  }

  async function hear(hook: Hook): Promise<HookOutput | undefined> {
    const sighting = await observer.locate(hook);
    if (!sighting) return undefined;
    const sender = await senderOf(sighting, hook);
    const track = roster.enter(sighting, sender);
    const events = track ? tell(track, sighting, sender, hook) : [];
    const session = track?.view().isListed ? track.rowId() : undefined;
    const response = await observer.respond?.(sighting.signal, session ? track : undefined);
    // What a hook prints is built from its payload, so part of a payload gets nothing.
    if (hook.partial) return undefined;
    if (response) return toPrint(response, session, hook.at);
    if (!track || !session) return undefined;
    const opened = events.find((event) => event.type === "request-opened")?.request.key;
    const hold = observer.commands.hold?.(track, sighting.signal, opened);
    return hold && { hold: { ...hold, session } };
  }

  const restored = sessions.all().filter(({ facts }) => facts.agent === name);
  for (const session of restored) roster.restore(session);
  signal.addEventListener("abort", () => roster.tracks().forEach((track) => track.retire()));
  await observer.watch?.();
  for (const track of roster.tracks()) if (track.rowId()) track.report([], "state file");
  roster.tracks().forEach(transcripts.follow);
  await signs?.start();

  return {
    hear,
    controlsOf({ id, facts }) {
      const track = roster.tracks(facts.agentSessionId).find((each) => each.rowId() === id);
      return track && { track, commands: observer.commands };
    },
    forget: ({ facts }) => roster.dropLost(facts.agentSessionId),
  };
}

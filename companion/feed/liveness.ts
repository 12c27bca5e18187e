import { existsSync } from "node:fs";
import type { Session } from "../sessions/session";
import { createAlarm } from "../system/clock";
import { readProcessTable, type Processes, type ProcessInfo, type ProcessTable } from "../system/processes";
import type { Feed } from "./feed";

const TICK_MS = 500;
/** A tick that is this much overdue follows a stall, behind which an agent's word of its own exit may be queued. */
const STALL_MS = 500;
/** Once every session has been idle and silent for this long, ticks are taken two at a time. */
const REST_AFTER_MS = 60_000;
/** How many ticks lie between full probes, which also catch a stopped process, a zombie and a reused pid. */
const TICKS_PER_PROBE = { cheap: { atWork: 2, idle: 20 }, costly: { atWork: 20, idle: 120 } };
/** Where each process costs a probe of its own, more sessions at work than this are probed less often. */
const PROBES_PER_TICK = 10;

const isAtWork = ({ shown, suspendedAt }: Session) => shown?.state !== "idle" || !!suspendedAt;

/** Reports each process that has gone or is stopped, whether or not a hook said so. Resolves after a first sweep. */
export async function watchLiveness(feed: Feed, processes: Processes, signal: AbortSignal) {
  const { ledger: sessions, report, annotate, subscribe, clock } = feed;
  const ticksPerProbe = TICKS_PER_PROBE[processes.isCheap ? "cheap" : "costly"];
  const probing = new Set<string>();
  /** For each session, the first process in its terminal, such as the shell. */
  const leaders = new Map<string, ProcessInfo | undefined>();
  const tickAfter = createAlarm(clock, signal, tick);
  /** When the next tick is due, if one is. */
  let dueAt: number | undefined;
  let ticks = 0;
  let stride = 1;
  let stirredAt = clock.elapsed();
  let isFollowing = false;
  let wasStalled = false;

  async function check({ id, facts }: Session, table: ProcessTable): Promise<void> {
    const { agent, agentSessionId, process } = facts;
    if (!process || probing.has(id)) return;
    probing.add(id);
    const found = await table.probe(process);
    probing.delete(id);
    if (found === "unknown" || sessions.get(id)?.facts.process?.pid !== process.pid) return;
    const about = { session: id, source: "process table", at: clock.now() };
    if (found === "gone") {
      report([{ ...about, type: "ended", isAbrupt: isAbrupt(id) }]);
      return;
    }
    const isSuspended = !!found.isStopped;
    if (isSuspended !== !!sessions.get(id)?.suspendedAt) annotate(id, { isSuspended }, about.source);
    if (!facts.announcesExit && !leaders.has(id)) void findLeader(id, found);
    if (process.start) return;
    report([{ ...about, type: "seen", facts: { agent, agentSessionId, process: { ...process, start: found.start } } }]);
  }

  async function findLeader(id: string, own: ProcessInfo) {
    leaders.set(id, own.tty ? own : undefined);
    const lineage = own.tty ? await readProcessTable(undefined, processes).lineage(own) : [];
    const leader = lineage.findLast(({ tty }) => tty === own.tty);
    if (leader && leaders.has(id)) leaders.set(id, leader);
  }

  function isAbrupt(id: string): boolean {
    const leader = leaders.get(id);
    // The next terminal to open takes the name of a closed tty, so the tty's being there proves nothing.
    const wasClosed = leader && (!existsSync(leader.tty ?? "") || !processes.exists(leader.pid));
    // An exit while no companion ran may well have been announced.
    return isFollowing && !sessions.get(id)?.facts.isLeaving && !wasClosed;
  }

  async function sweep(due: Session[]) {
    if (!due.length) return;
    const pids = due.flatMap(({ facts }) => facts.process?.pid ?? []);
    const table = readProcessTable(pids, processes);
    await Promise.all(due.map((session) => check(session, table)));
  }

  function tick() {
    const isFirstAfterStall = !wasStalled && clock.elapsed() - (dueAt ?? Infinity) > STALL_MS;
    dueAt = undefined;
    wasStalled = isFirstAfterStall;
    if (isFirstAfterStall) return keepTicking();
    ticks += stride;
    const watched = sessions.all().filter(({ facts }) => facts.process);
    const atWork = watched.filter(isAtWork).length;
    const ticksForAll = processes.isCheap ? Math.ceil(atWork / PROBES_PER_TICK) : 0;
    const period = Math.min(Math.max(ticksPerProbe.atWork, ticksForAll), ticksPerProbe.idle);
    void sweep(
      watched.filter((session, place) => isDue(session, place, isAtWork(session) ? period : ticksPerProbe.idle)),
    );
    stride = atWork || clock.elapsed() - stirredAt < REST_AFTER_MS ? 1 : 2;
    if (watched.length) keepTicking();
  }

  function isDue({ facts: { process } }: Session, place: number, period: number): boolean {
    // One run of `ps` probes every process, so there all are due together. Elsewhere they take turns.
    const turn = processes.isCheap ? Math.floor(place / PROBES_PER_TICK) : 0;
    return !!process && ((ticks + turn) % period < stride || !processes.exists(process.pid));
  }

  function keepTicking() {
    if (dueAt !== undefined) return;
    dueAt = clock.elapsed() + TICK_MS * stride;
    tickAfter(TICK_MS * stride);
  }

  subscribe(({ local, evidence }) => {
    if (evidence.length) stirredAt = clock.elapsed();
    for (const { session, row } of local) if (!row) leaders.delete(session.id);
    const watched = evidence.flatMap(({ session }) => sessions.get(session) ?? []).filter(({ facts }) => facts.process);
    // Read a new process's start time at once, before its pid can be reused, and its terminal, before that can be closed.
    const isNew = ({ id, facts }: Session) => !facts.process?.start || !(facts.announcesExit || leaders.has(id));
    const mayHaveResumed = ({ suspendedAt = Infinity, heardAt }: Session) => heardAt > suspendedAt;
    void sweep(watched.filter((session) => isNew(session) || mayHaveResumed(session)));
    if (watched.length) keepTicking();
  });
  await sweep(sessions.all());
  isFollowing = true;
  keepTicking();
}

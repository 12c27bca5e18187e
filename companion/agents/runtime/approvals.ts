import { createAlarm } from "../../system/clock";
import type { Track, View } from "../events";
import { runsCommand, type ShellRule } from "../kit/shell";
import type { Host } from "../observer";
import { mayHaveStartedSince, readChildren, type Child } from "./children";

const SOURCE = "process table";
/** On macOS each look runs `ps`, so looks grow rarer as a wait grows old. */
const SHORTEST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 2000;
/** By this time after one hook is heard, the user's other hooks for its event have started. */
const HOOKS_START_MS = 100;
/** Most hooks have exited within this time. */
const STAYS_MS = 1500;
/** A new child has its parent's arguments until its exec, which comes within this time. */
const EXECS_MS = 1000;

interface Asked {
  request: View["requests"][number];
  command: string;
}

/** What is remembered of an agent's children while one of its conversations asks. */
interface Family {
  /** Their pids at the last look. */
  known?: number[];
  /** When the newest was first seen. Undefined once its arguments have been read after its exec. */
  grewAt?: number;
  /** Those that first appeared just after a hook. They may be hooks themselves, whatever they run. */
  mayBeHooks: Set<number>;
  /** When each child that no call accounts for was first seen. */
  strangers: Map<number, number>;
  hasRunHooks?: boolean;
}

/** The open requests to run a command, unless the agent's own status will tell of their answers. */
function askedIn(track: Track): Asked[] {
  const { status, requests } = track.view();
  if (status || !track.pid) return [];
  return requests.flatMap((request) => {
    const command = request.parts?.find(({ role }) => role === "command")?.text;
    return command ? { request, command } : [];
  });
}

/** Closes a request once its command is running under the agent. Nothing runs while no such request is open. */
export function watchApprovals(rule: ShellRule, host: Host<unknown>) {
  const { clock } = host;
  const lookAfter = createAlarm(clock, host.signal, () => host.supervise("commands", look));
  const asking = new Map<Track, Family>();
  let isLooking = false;

  /** The commands of the agent's other calls, in any of its conversations. */
  function rivalsOf(track: Track): string[] {
    const rivals = host.tracks().flatMap((each) => (each.pid === track.pid ? each.commands() : []));
    for (const { command } of askedIn(track)) if (rivals.includes(command)) rivals.splice(rivals.indexOf(command), 1);
    return rivals;
  }

  function isRunning(
    { request, command }: Asked,
    children: Child[],
    rivals: string[],
    { mayBeHooks }: Family,
  ): boolean {
    const alike = children.filter(({ pid, args }) => !mayBeHooks.has(pid) && runsCommand(rule, args, command));
    // A call that was allowed earlier may run the same command, so there must be a process more than those explain.
    const explained = rivals.filter((rival) => alike.some(({ args }) => runsCommand(rule, args, rival)));
    return alike.length > explained.length && alike.some((child) => mayHaveStartedSince(child, request.at));
  }

  /** A program can give itself another name, so a newcomer that stays, and that nothing explains, may be the command. */
  function doubtIfStrangerStays(track: Track, pids: number[], { strangers }: Family) {
    if (!pids.some((pid) => clock.now() - (strangers.get(pid) ?? Infinity) >= STAYS_MS)) return;
    for (const { request } of askedIn(track).filter(({ request }) => request.announcesEnd))
      track.report([{ type: "request-opened", request: { ...request, announcesEnd: false } }], SOURCE);
  }

  function noteStrangers(track: Track, newcomers: Child[], isFirstLook: boolean, { strangers }: Family) {
    const rivals = rivalsOf(track);
    const askedAt = askedIn(track)[0]?.request.at ?? Infinity;
    for (const { pid, args, startedAt = 0 } of newcomers) {
      const isExplained =
        (isFirstLook && startedAt < askedAt) || rivals.some((rival) => runsCommand(rule, args, rival));
      if (!isExplained && !strangers.has(pid)) strangers.set(pid, clock.now());
    }
  }

  async function lookAt(track: Track, family: Family, table: ReturnType<typeof readChildren>) {
    const { known, hasRunHooks } = family;
    family.hasRunHooks = false;
    const pids = await table.pidsUnder(track.pid);
    family.known = pids;
    doubtIfStrangerStays(track, pids, family);
    const isNew = (pid: number) => !known?.includes(pid);
    if (pids.some(isNew)) family.grewAt = clock.now();
    if (family.grewAt === undefined) return;
    if (clock.now() - family.grewAt > EXECS_MS) family.grewAt = undefined;

    if (hasRunHooks) pids.filter(isNew).forEach((pid) => family.mayBeHooks.add(pid));
    const children = await table.childrenOf(track.pid);
    for (const asked of askedIn(track)) {
      if (isRunning(asked, children, rivalsOf(track), family))
        track.report([{ type: "request-closed", key: asked.request.key }], SOURCE);
    }
    const newcomers = children.filter(({ pid }) => isNew(pid));
    if (rule === "plain") noteStrangers(track, newcomers, !known, family);
  }

  async function look() {
    if (isLooking) return;
    isLooking = true;
    const table = readChildren(host.processes);
    try {
      for (const [track, family] of asking) await lookAt(track, family, table);
    } finally {
      isLooking = false;
      planNextLook();
    }
  }

  function planNextLook() {
    for (const track of asking.keys()) if (!askedIn(track).length) asking.delete(track);
    if (!asking.size) return;
    const askedAt = Math.max(...[...asking.keys()].flatMap(askedIn).map(({ request }) => request.at));
    const isDue = [...asking.values()].some(({ known, hasRunHooks }) => !known || hasRunHooks);
    lookAfter(isDue ? HOOKS_START_MS : Math.min(SHORTEST_PAUSE_MS + (clock.now() - askedAt) / 200, LONGEST_PAUSE_MS));
  }

  return {
    afterReport(track: Track) {
      if (asking.has(track) || !askedIn(track).length) return;
      asking.set(track, { mayBeHooks: new Set(), strangers: new Map() });
      planNextLook();
    },

    /** Only a plain shell can be taken for a hook's. A hook that opens a request may be followed by its command at once. */
    afterHook({ pid }: Track, hasOpenedRequest: boolean) {
      for (const [track, family] of asking) {
        if (track.pid !== pid) continue;
        if (hasOpenedRequest) family.known = undefined;
        else family.hasRunHooks = rule === "plain";
      }
      planNextLook();
    },
  };
}

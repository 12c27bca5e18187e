import { sleepOn } from "../../system/clock";
import type { AgentEvent, Track } from "../events";
import { isToolShell, type ShellRule } from "../kit/shell";
import type { Host } from "../observer";
import { mayHaveStartedSince, readChildren, type Child } from "./children";

const SHORTEST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 500;
/** A child that outlasts this is taken for something else, such as an MCP server that has been restarted. */
const LONGEST_HOOK_MS = 5 * 60_000;
/** Hooks that take longer than this are not Beckon's own. */
const OWN_HOOK_MS = 500;
/** How long an agent that a hook has sent back may take to say so. */
const SENT_BACK_MS = 1000;

/** Ends a turn once the hooks of its stop have exited, unless the agent has gone on meanwhile. */
export function watchStopHooks(rule: ShellRule, host: Host<unknown>) {
  const { clock, processes, signal } = host;
  /** Each agent's children when its turn started. */
  const earlyPids = new WeakMap<Track, number[]>();

  async function noteChildren(track: Track) {
    earlyPids.set(track, await readChildren(processes).pidsUnder(track.pid));
  }

  /** `ps` rounds a start down to the second, which alone would date a quick turn's hook before that turn. */
  const isOlderThanTurn = (track: Track, { pid, startedAt = 0 }: Child) =>
    startedAt <= (track.view().turn?.startedAt ?? 0) && earlyPids.get(track)?.includes(pid);

  /** An MCP server is older than the turn, and a command that runs on in the background is in a tool's shell. */
  async function hooksOf(track: Track, stoppedAt: number): Promise<number[]> {
    const children = await readChildren(processes).childrenOf(track.pid);
    return children
      .filter((child) => mayHaveStartedSince(child, stoppedAt) && !isOlderThanTurn(track, child))
      .filter(({ args }) => !isToolShell(rule, args))
      .map(({ pid }) => pid);
  }

  async function endAfterHooks(track: Track, reply: string | undefined) {
    const stoppedAt = clock.now();
    const startedAt = track.view().turn?.startedAt ?? 0;
    const isCurrent = () =>
      !signal.aborted && (track.view().turn?.startedAt ?? 0) === startedAt && !track.view().turn?.end;

    const waitedMs = () => clock.now() - stoppedAt;
    const isWorthWaiting = () => isCurrent() && waitedMs() < LONGEST_HOOK_MS;
    const findHooks = () => hooksOf(track, stoppedAt);

    // Hooks may run one after another, so the table is read again when those that were found have gone.
    for (let hooks = await findHooks(); hooks.length && isWorthWaiting(); hooks = await findHooks()) {
      do await sleepOn(clock, Math.min(SHORTEST_PAUSE_MS + waitedMs() / 20, LONGEST_PAUSE_MS));
      while (hooks.some(processes.exists) && isWorthWaiting());
    }
    const pauseMs = waitedMs() > OWN_HOOK_MS ? SENT_BACK_MS : undefined;
    if (isCurrent()) track.report([{ type: "turn-ended", reason: "finished", reply, pauseMs }], "process table");
  }

  return {
    afterReport(track: Track, events: AgentEvent[]) {
      for (const event of events) {
        if (event.type === "turn-started") void host.supervise("stop hooks", () => noteChildren(track));
        if (event.type === "stopping") void host.supervise("stop hooks", () => endAfterHooks(track, event.reply));
      }
    },
  };
}

import { RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import { createAlarm } from "../../system/clock";
import type { Host } from "../observer";
import { surveyClients } from "./clients";
import { servedIn, type Conversation, type OpenCodeTrack } from "./conversation";
import { NO_TERMINAL, pairWithClients } from "./pairing";
import type { Report } from "./reports";
import type { Place, Viewers } from "./viewers";

/** A terminal's report trails the server's events, and a client may be reconnecting. */
const SETTLE_MS = 1000;
const SOURCE = "clients";

/** Keeps each conversation tied to the terminal that shows it. */
export function createPlacement(host: Host<Conversation>, viewers: Viewers) {
  const { processes, clock } = host;
  /** For each `opencode run`, by pid, the conversation that it began. */
  const runs = new Map<number, string>();
  const reviewAfter = createAlarm(clock, host.signal, review);
  let isSurveying = false;
  let isOutdated = false;
  let surveyedAt = -Infinity;

  const listed = () => host.tracks().filter((track) => track.follower.server && track.view().isListed);
  const isIdle = (track: OpenCodeTrack) => track.view().shown?.state === "idle";
  const hasViewer = (track: OpenCodeTrack) => !!viewers.find(servedIn(track));
  const isKnownRun = (conversation: string) => [...runs.values()].includes(conversation);

  /** The conversations of shared servers that no terminal has reported as its own. */
  const unviewed = () => listed().filter((track) => track.follower.server?.isShared && !hasViewer(track));

  /** Moves a row to its terminal, or ends it once it is idle and has none. Returns whether it has moved. */
  function place(track: OpenCodeTrack, { terminal, isInHiddenTab = false }: Place): boolean {
    const { facts, turn } = track.view();
    const state = track.follower;
    state.orphanedAt = terminal?.missing === "none" ? (state.orphanedAt ?? clock.now()) : undefined;
    state.endedInTerminal = isIdle(track) && (state.endedInTerminal || !!facts.terminal?.process);
    // A turn that ended with no terminal stays until the user has seen it.
    const isUnseen = !state.endedInTerminal && turn?.end && !turn.end.viewed && turn.end.reason !== "interrupted";
    const isLeft = isIdle(track) && !isUnseen && clock.now() - (state.orphanedAt ?? Infinity) >= SETTLE_MS;
    const hasMoved =
      terminal?.process?.pid !== facts.terminal?.process?.pid ||
      terminal?.missing !== facts.terminal?.missing ||
      isInHiddenTab !== !!facts.isInHiddenTab;
    if (isLeft) track.end(SOURCE);
    else if (hasMoved) track.report([{ type: "seen", facts: { terminal, isInHiddenTab } }], SOURCE);
    return hasMoved;
  }

  /** Resolves with whether any conversation has moved. */
  async function survey(): Promise<boolean> {
    let hasMoved = false;
    for (const server of new Set(unviewed().flatMap(({ pid }) => pid ?? []))) {
      const found = await surveyClients(processes, server, viewers.has);
      if (!found) continue;
      const served = unviewed().filter(({ pid }) => pid === server);
      const interactive = served
        .filter(({ conversation }) => !isKnownRun(conversation))
        .toSorted((a, b) => (b.view().turn?.startedAt ?? 0) - (a.view().turn?.startedAt ?? 0));
      // A terminal interface that is its own server, and has no other client, shows what it is asked to do.
      const isAlone = found.clients.length === 1 && found.clients[0]?.process.pid === server;
      const terminals = pairWithClients(
        interactive.map((track) => track.view().facts),
        { ...found, hasStrangers: found.hasStrangers && !isAlone },
      );
      for (const track of served) {
        const terminal = terminals[interactive.indexOf(track)] ?? NO_TERMINAL;
        hasMoved = place(track, { terminal }) || hasMoved;
      }
    }
    return hasMoved;
  }

  /** Terminals that report themselves cost nothing to follow. The others take a survey, at most one a second. */
  async function review() {
    for (const track of listed()) {
      const viewed = viewers.placeOf(servedIn(track));
      const isLeft = !track.follower.server?.isShared && viewers.has(track.pid) && isIdle(track);
      if (viewed || isLeft) place(track, viewed ?? { terminal: NO_TERMINAL });
    }
    if (isSurveying) return;
    // A terminal that exits sends no report.
    const mayChange = listed().some(({ follower }) => follower.server?.isShared || follower.orphanedAt);
    if (!unviewed().length) return reviewAfter(mayChange ? SETTLE_MS : Infinity);
    const tooSoonMs = surveyedAt + SETTLE_MS - clock.elapsed();
    if (tooSoonMs > 0) return reviewAfter(tooSoonMs);

    const wasOutdated = isOutdated;
    isOutdated = false;
    isSurveying = true;
    const hasMoved = await host.supervise(SOURCE, survey);
    isSurveying = false;
    surveyedAt = clock.elapsed();
    // An event may come before its client is found, so each is followed by a second survey.
    if (hasMoved || wasOutdated || isOutdated) return reviewAfter(SETTLE_MS);
    reviewAfter(listed().every((track) => isIdle(track) && !hasViewer(track)) ? RESTING_MS : SLOW_MS);
  }

  return {
    /** Call it after each report of a server or a terminal. */
    review() {
      isOutdated = true;
      void review();
    },

    /** Whether a conversation that has no row yet is that of an `opencode run`, which a shared server does not tell. */
    async isRun({ conversation, cwd }: Report, server: number): Promise<boolean> {
      for (const pid of runs.keys()) if (!processes.exists(pid)) runs.delete(pid);
      if (viewers.find({ conversation })) return false;
      if (isKnownRun(conversation)) return true;
      const { clients = [] } = (await surveyClients(processes, server, (pid) => runs.has(pid))) ?? {};
      const run = clients.find(({ command, folder }) => command === "run" && folder === cwd);
      if (run) runs.set(run.process.pid, conversation);
      return !!run;
    },
  };
}

import type { Facts } from "../../sessions/evidence";
import type { Claim } from "../legacy";
import type { Session } from "../../sessions/session";
import { RESTING_MS, SLOW_MS } from "../../system/adaptive-poll";
import { createAlarm } from "../../system/clock";
import { pidExists } from "../../system/processes";
import type { ObserverContext } from "../legacy";
import { about } from "../legacy";
import { surveyClients } from "./clients";
import { NO_TERMINAL, pairWithClients } from "./pairing";
import type { Viewers } from "./viewers";

/** A terminal's report trails the server's events, and a client may be reconnecting. */
const SETTLE_MS = 1000;

type Place = Pick<Facts, "terminal" | "isInHiddenTab">;

interface Followed {
  /** Other programs can connect to its server. Otherwise only the server's own terminal can show it. */
  isShared?: boolean;
  /** Since when no terminal has had it. */
  orphanedAt?: number;
  /** A terminal had it when its last turn ended. */
  endedInTerminal?: boolean;
  /** That of the terminal through which a reply would go. */
  listener?: string;
}

/** Keeps each conversation tied to the terminal that shows it. */
export function createPlacement({ sessions, report, clock, signal, supervise }: ObserverContext, viewers: Viewers) {
  const followed = new Map<string, Followed>();
  /** For each `opencode run`, by pid, the conversation that it began. */
  const runs = new Map<number, string>();
  const reviewAfter = createAlarm(clock, signal, review);
  let [isSurveying, isOutdated, surveyedAt] = [false, false, -Infinity];

  const rows = () => [...followed.keys()].flatMap((id) => sessions.get(id) ?? []);
  const isRun = ({ agentSessionId }: Facts) => [...runs.values()].includes(agentSessionId);

  /** Moves a row to its terminal, or ends it once it is idle and has none. Returns whether it has moved. */
  function place({ id, facts, shown, turn }: Session, { terminal, isInHiddenTab = false }: Place) {
    const state = followed.get(id) ?? {};
    const isIdle = shown?.state === "idle";
    state.orphanedAt = terminal?.missing === "none" ? (state.orphanedAt ?? clock.now()) : undefined;
    state.endedInTerminal = isIdle && (state.endedInTerminal || !!facts.terminal?.process);
    // A turn that ended with no terminal stays until the user has seen it.
    const isUnseen = !state.endedInTerminal && turn?.end && !turn.end.viewed && turn.end.reason !== "interrupted";
    const isLeft = isIdle && !isUnseen && clock.now() - (state.orphanedAt ?? Infinity) >= SETTLE_MS;
    const { listener } = viewers.find(facts) ?? {};
    const isSame =
      listener === state.listener &&
      terminal?.process?.pid === facts.terminal?.process?.pid &&
      terminal?.missing === facts.terminal?.missing &&
      isInHiddenTab === !!facts.isInHiddenTab;
    state.listener = listener;
    const { agent, agentSessionId } = facts;
    const moved: Claim = { type: "seen", facts: { agent, agentSessionId, terminal, isInHiddenTab } };
    if (isLeft || !isSame) report(about(id, [isLeft ? { type: "ended" } : moved], "clients", clock.now()));
    return !isSame;
  }

  /** The conversations of shared servers that no terminal has reported as its own. */
  const unviewed = () => rows().filter(({ id, facts }) => followed.get(id)?.isShared && !viewers.find(facts));

  /** Resolves with whether any conversation has moved. */
  async function survey(): Promise<boolean> {
    let hasMoved = false;
    for (const server of new Set(unviewed().flatMap(({ facts }) => facts.process?.pid ?? []))) {
      const found = await surveyClients(server, viewers.has);
      if (!found) continue;
      const served = unviewed().filter(({ facts }) => facts.process?.pid === server);
      const interactive = served
        .filter(({ facts }) => !isRun(facts))
        .toSorted((a, b) => (b.turn?.startedAt ?? 0) - (a.turn?.startedAt ?? 0));
      // A terminal interface that is its own server, and has no other client, shows what it is asked to do.
      const isAlone = found.clients.length === 1 && found.clients[0]?.process.pid === server;
      const terminals = pairWithClients(
        interactive.map(({ facts }) => facts),
        { ...found, hasStrangers: found.hasStrangers && !isAlone },
      );
      for (const session of served) {
        const terminal = terminals[interactive.indexOf(session)] ?? NO_TERMINAL;
        hasMoved = place(session, { terminal }) || hasMoved;
      }
    }
    return hasMoved;
  }

  /** Terminals that report themselves cost nothing to follow. The others take a survey, at most one a second. */
  async function review() {
    for (const session of rows()) {
      const viewed = viewers.placeOf(session.facts);
      const reportsItself = !followed.get(session.id)?.isShared && viewers.has(session.facts.process?.pid);
      const isLeft = reportsItself && session.shown?.state === "idle";
      if (viewed || isLeft) place(session, viewed ?? { terminal: NO_TERMINAL });
    }
    if (isSurveying) return;
    // A terminal that exits sends no report.
    const mayChange = [...followed.values()].some(({ isShared, orphanedAt }) => isShared || orphanedAt);
    if (!unviewed().length) return reviewAfter(mayChange ? SETTLE_MS : Infinity);
    const tooSoonMs = surveyedAt + SETTLE_MS - clock.elapsed();
    if (tooSoonMs > 0) return reviewAfter(tooSoonMs);

    const wasOutdated = isOutdated;
    [isSurveying, isOutdated] = [true, false];
    const hasMoved = await supervise("clients", survey);
    [isSurveying, surveyedAt] = [false, clock.elapsed()];
    // An event may come before its client is found, so each is followed by a second survey.
    const isQuiet = rows().every(({ shown, facts }) => shown?.state === "idle" && !viewers.find(facts));
    reviewAfter(hasMoved || wasOutdated || isOutdated ? SETTLE_MS : isQuiet ? RESTING_MS : SLOW_MS);
  }

  return {
    /** Call it after each event, with the row that a server has reported on, if any. */
    follow(row?: { id: string; isShared: boolean }) {
      if (row && sessions.get(row.id)) followed.set(row.id, { ...followed.get(row.id), isShared: row.isShared });
      isOutdated = true;
      void review();
    },
    forget: ({ id }: Session) => void followed.delete(id),

    /** Whether a conversation that has no row yet is that of an `opencode run`, which the server does not tell. */
    async isHeadless(facts: Facts): Promise<boolean> {
      for (const pid of runs.keys()) if (!pidExists(pid)) runs.delete(pid);
      if (viewers.find(facts) || !facts.process) return false;
      if (isRun(facts)) return true;
      const { clients = [] } = (await surveyClients(facts.process.pid, (pid) => runs.has(pid))) ?? {};
      const run = clients.find(({ command, folder }) => command === "run" && folder === facts.cwd);
      if (run) runs.set(run.process.pid, facts.agentSessionId);
      return !!run;
    },
  };
}

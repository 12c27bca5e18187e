import { describeLimits } from "../../shared/wording";
import { observeAgents } from "../agents/runtime/observers";
import { recoverText } from "../agents/runtime/recovery";
import { createRoutes } from "../agents/runtime/routes";
import type { Source, Surroundings, ToolNews } from "../agents/runtime/source";
import type { Warnings } from "../alerts/warnings";
import type { Services } from "../config/services";
import type { StoredState } from "../config/state-file";
import { createGuard } from "../conflicts/guard";
import type { Feed } from "../feed/feed";
import { watchLiveness } from "../feed/liveness";
import { TOO_MANY_SESSIONS } from "../sessions/capacity";
import { createTopic } from "../system/topic";
import { createUsage } from "../usage/usage";

export interface AgentParts extends Pick<Surroundings, "world" | "foldersOf" | "isDisconnected"> {
  sources: Source[];
  feed: Feed;
  stored: Pick<StoredState, "limits" | "agentsHeardAt" | "savedAt">;
}

/** Starts following the agents and their processes. Resolves once the sessions that are running have been reported. */
export async function startAgents(
  parts: AgentParts,
  warnings: Warnings,
  { config, clock, problems, signal }: Services,
) {
  const { sources, world, foldersOf, isDisconnected, feed, stored } = parts;
  const { ledger, report, annotate } = feed;

  const tools = createTopic<ToolNews>();
  const guard = createGuard(ledger, config, annotate, world.files.realPaths);
  const usage = createUsage({
    stored: stored.limits,
    threshold: () => config()["usage.alertPercent"],
    alert: (limit) => warnings.warn("Usage limit", describeLimits([limit]).join()),
  });
  function warn(session: string, title: string, message: string) {
    const row = ledger.row(session);
    if (row && (row.muted || warnings.isSilenced(row))) return;
    warnings.warn(title, config()["alerts.showText"] ? message : "The list of sessions says which.");
  }

  // Remove dead sessions before following the agents, so that a session resumed meanwhile gets its id back.
  await watchLiveness(feed, world.processes, signal);
  const surroundings: Surroundings = {
    world,
    clock,
    signal,
    sessions: ledger,
    watchedUntil: stored.savedAt,
    report,
    annotate,
    listHeadless: () => config()["list.headless"],
    foldersOf,
    isDisconnected,
    guard,
    noteTool: tools.publish,
    usage,
    warn,
  };
  const agents = await observeAgents(sources, surroundings, problems, stored.agentsHeardAt);
  const routes = createRoutes(agents, surroundings, config);
  void recoverText(agents, surroundings);

  feed.subscribe(({ local, evidence, touched }) => {
    agents.takeUpdate(local, touched);
    routes.takeUpdate(evidence);
    guard.takeUpdate(evidence);
    problems.set("sessions", ledger.isFull() ? TOO_MANY_SESSIONS : undefined);
  });
  return { agents, routes, usage, onTool: tools.subscribe };
}

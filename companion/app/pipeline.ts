import type { Ask } from "../../shared/protocol";
import { describeLimits } from "../../shared/wording";
import { observeAgents } from "../agents/runtime/observers";
import { recoverText } from "../agents/runtime/recovery";
import { createRoutes } from "../agents/runtime/routes";
import type { Source, Surroundings } from "../agents/runtime/source";
import { createAlerter } from "../alerts/alerter";
import type { Banners } from "../alerts/desktop/banners";
import { createWarnings } from "../alerts/warnings";
import { route } from "../api/forward";
import { requestMethods } from "../api/requests";
import { sessionMethods } from "../api/sessions";
import type { Services } from "../config/services";
import type { StoredState } from "../config/state-file";
import { createGuard } from "../conflicts/guard";
import type { SessionDirectory } from "../feed/directory";
import type { Feed } from "../feed/feed";
import { watchLiveness } from "../feed/liveness";
import { TOO_MANY_SESSIONS } from "../sessions/capacity";
import { createUsage } from "../usage/usage";

interface Parts extends Pick<Surroundings, "world" | "foldersOf" | "isDisconnected"> {
  sources: Source[];
  feed: Feed;
  directory: SessionDirectory;
  banners: Banners;
  stored: Pick<StoredState, "sessions" | "alerts" | "pausedUntil" | "limits" | "agentsHeardAt">;
}

/** The way from a hook to a banner: the agents report to the feed, and the alerter follows its changes. */
export async function startPipeline(parts: Parts, services: Services) {
  const { sources, world, foldersOf, isDisconnected, feed, directory, banners, stored } = parts;
  const { config, clock, problems, signal } = services;
  const { ledger, report, annotate } = feed;

  const warnings = createWarnings({ stored, banners }, services);
  const guard = createGuard(ledger, config, annotate, world.files.realPaths);
  const usage = createUsage({
    stored: stored.limits,
    threshold: () => config()["usage.alertPercent"],
    alert: (limit) => warnings.warn("Usage limit", describeLimits([limit]).join()),
  });
  function warn(session: string, title: string, message: string) {
    if (ledger.row(session)?.muted) return;
    warnings.warn(title, config()["alerts.showText"] ? message : "The list of sessions says which.");
  }

  // Remove dead sessions before following the agents, so that a session resumed meanwhile gets its id back.
  await watchLiveness(feed, world.processes, signal);
  const surroundings: Surroundings = {
    world,
    clock,
    signal,
    sessions: ledger,
    report,
    annotate,
    listHeadless: () => config()["list.headless"],
    foldersOf,
    isDisconnected,
    guard,
    usage,
    warn,
  };
  const agents = await observeAgents(sources, surroundings, problems, stored.agentsHeardAt);
  const routes = createRoutes(agents, surroundings, config);
  void recoverText(agents, surroundings);

  const methods = { ...sessionMethods(feed), ...requestMethods(feed, agents, stored.sessions) };
  const ask = route(methods, directory) as Ask<keyof typeof methods>;
  const alerter = createAlerter({ stored, directory, banners, warnings, ask }, services);

  feed.subscribe(({ isNews, local, remote, evidence, touched }) => {
    agents.follow(local, touched);
    routes.follow(evidence);
    guard.follow(evidence);
    problems.set("sessions", ledger.isFull() ? TOO_MANY_SESSIONS : undefined);
    if (isNews) alerter.follow([...local, ...remote]);
  });
  const markSeen = (session: string, inView?: boolean) => ask("markSeen", { session, inView });
  return { agents, routes, methods, ask, alerter, usage, markSeen };
}

import type { Ask } from "../../shared/protocol";
import { describeLimits } from "../../shared/wording";
import type { Source } from "../agents/agent";
import { observeAgents } from "../agents/observers";
import { recoverText } from "../agents/recovery";
import { createRoutes } from "../agents/routes";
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
import { TOO_MANY_SESSIONS } from "../sessions/capacity";
import { createUsage } from "../usage/usage";

interface Options extends Services {
  sources: Source[];
  /** For each agent, the config folders that setup connected. */
  folders: Record<string, string[]>;
  isDisconnected(agent: string, folder: string): boolean;
  feed: Feed;
  directory: SessionDirectory;
  banners: Banners;
  stored: Pick<StoredState, "sessions" | "alerts" | "pausedUntil" | "limits" | "agentsHeardAt">;
}

/** The way from a hook to a banner: observers report evidence to the feed, and the alerter follows its changes. */
export async function startPipeline(options: Options) {
  const { sources, folders, isDisconnected, feed, directory, stored, config, clock, problems, signal } = options;
  const { ledger, report } = feed;

  const warnings = createWarnings(options);
  const guard = createGuard(ledger, config, report);
  const usage = createUsage({
    stored: stored.limits,
    threshold: () => config()["usage.alertPercent"],
    alert: (limit) => warnings.warn("Usage limit", describeLimits([limit]).join()),
  });
  function warn(session: string, title: string, message: string) {
    if (!ledger.row(session)?.muted)
      warnings.warn(title, config()["alerts.showText"] ? message : "The list of sessions says which.");
  }

  const listHeadless = () => config()["list.headless"];
  const context = { sessions: ledger, clock, isDisconnected, listHeadless, report, guard, usage, warn, signal };
  const agents = await observeAgents(sources, folders, context, problems, stored.agentsHeardAt);
  const routes = createRoutes(agents, context, config);
  void recoverText(agents, context);

  const methods = { ...sessionMethods(feed), ...requestMethods(feed, agents, stored.sessions) };
  const ask = route(methods, directory) as Ask<keyof typeof methods>;
  const alerter = createAlerter({ ...options, ...warnings, ask });

  feed.subscribe(({ isNews, local, remote, evidence }) => {
    agents.follow(local, evidence);
    routes.follow(evidence);
    guard.follow(evidence);
    problems.set("sessions", ledger.isFull() ? TOO_MANY_SESSIONS : undefined);
    if (isNews) alerter.follow([...local, ...remote]);
  });
  const markSeen = (session: string, inView?: boolean) => ask("markSeen", { session, inView });
  return { agents, routes, methods, ask, alerter, usage, markSeen };
}

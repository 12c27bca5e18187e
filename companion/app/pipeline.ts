import type { Ask } from "../../shared/methods";
import { createAlerter } from "../alerts/alerter";
import type { Banners } from "../alerts/desktop/banners";
import { createWarnings } from "../alerts/warnings";
import { conversationMethods } from "../api/conversation";
import { route } from "../api/forward";
import { createOutbox } from "../api/outbox";
import { createReach } from "../api/reach";
import { requestMethods } from "../api/requests";
import { sessionMethods } from "../api/sessions";
import { showMethods } from "../api/show";
import type { Services } from "../config/services";
import type { StoredState } from "../config/state-file";
import { createDirectories } from "../feed/directory";
import { watchVisits } from "../feed/visits";
import type { Remotes } from "../remotes/remotes";
import type { Terminals } from "../terminals/terminals";
import { startAgents, type AgentParts } from "./agents";

interface Parts extends AgentParts {
  remotes: Remotes;
  terminals: Terminals;
  banners: Banners;
  stored: AgentParts["stored"] & Pick<StoredState, "sessions" | "alerts" | "pausedUntil" | "silenced">;
}

/** The way from a hook to a banner: the agents report to the feed, and the alerter takes its changes. */
export async function startPipeline(parts: Parts, services: Services) {
  const { feed, remotes, terminals, banners, stored } = parts;
  const warnings = createWarnings(stored, banners, services);
  const { agents, routes, usage, onTool } = await startAgents(parts, warnings, services);
  const directories = createDirectories(feed, remotes, terminals, agents.reveal);
  const reach = createReach(feed, agents, routes);
  const outbox = createOutbox(feed, reach, warnings.warn);

  // An alert reads its request and marks its turn as seen, on whichever machine has the session.
  const methods = {
    ...sessionMethods(feed),
    ...requestMethods(feed, agents, stored.sessions),
    ...showMethods(feed, reach, outbox),
    ...conversationMethods(reach, outbox),
  };
  const ask = route(methods, directories.all) as Ask<keyof typeof methods>;
  const markSeen = (session: string, inView?: boolean) => ask("markSeen", { session, inView });
  const dismiss = (session: string) => ask("dismiss", { session, afterVisit: true });
  const { noteVisit } = watchVisits(feed, directories.all, dismiss, services);

  const alerter = createAlerter({ stored, directory: directories.all, banners, warnings, ask }, services);
  feed.subscribe(({ isNews, local, remote }) => {
    if (isNews) alerter.takeUpdate([...local, ...remote]);
  });
  return { agents, routes, usage, onTool, directories, methods, ask, markSeen, noteVisit, alerter };
}

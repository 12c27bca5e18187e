import type { Config } from "../config/settings";
import type { Evidence, Route } from "../sessions/evidence";
import type { Session } from "../sessions/session";
import type { ObserverContext } from "./agent";
import { about } from "./kit/claims";
import type { Observers } from "./observers";
import { NOT_SHOWN } from "./refusals";

const TURNED_OFF = "Replying is turned off, by the setting replies.enabled or because config.json has a fault.";
const NO_ROUTE = "That agent takes a prompt only from its own terminal, and Beckon never types there.";
const MAY_BE_COVERED = "Its terminal may be showing another conversation. Type the next prompt there.";

/** Knows which sessions can be replied to and interrupted, and keeps the core told of that. */
export function createRoutes(
  { observerOf, orders }: Observers,
  { sessions, report, clock }: Pick<ObserverContext, "sessions" | "report" | "clock">,
  config: () => Config,
) {
  function obstacle(session: Session): string | undefined {
    const { control } = observerOf(session) ?? {};
    return !control ? NO_ROUTE : config()["replies.enabled"] ? control.obstacle(session) : TURNED_OFF;
  }

  /** For a session with no other obstacle. A reply goes only to a conversation that a terminal is sure to show. */
  function obstacleToReply(session: Session): string | undefined {
    const { terminal, mayBeCovered } = session.facts;
    if (terminal?.missing === "none") return NOT_SHOWN;
    return observerOf(session)?.control?.obstacleToReply(session) ?? (mayBeCovered ? MAY_BE_COVERED : undefined);
  }

  function routeOf(session: Session): Route {
    if (obstacle(session)) return "closed";
    return obstacleToReply(session) ? "interrupts-only" : "open";
  }

  function review(chosen = sessions.all()) {
    const news = chosen.flatMap((session) => {
      const route = routeOf(session);
      return route === session.route ? [] : about(session.id, [{ type: "route", route }], "route", clock.now());
    });
    report(news);
  }

  /** A session that comes or goes can change the route of another. Other evidence concerns only its own. */
  function follow(evidence: Evidence[]) {
    const own = [...new Set(evidence.map(({ session }) => sessions.get(session)))];
    const isSettled = own.every((session) => session?.route);
    review(isSettled ? own.filter((session) => session !== undefined) : undefined);
  }

  orders.onChange(() => review());
  return { obstacle, obstacleToReply, follow, review: () => review() };
}

export type Routes = ReturnType<typeof createRoutes>;

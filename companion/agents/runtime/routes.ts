import type { Config } from "../../config/settings";
import type { Evidence } from "../../sessions/evidence";
import type { Route, Session } from "../../sessions/session";
import { NOT_SHOWN } from "../refusals";
import type { Observers } from "./observers";
import type { Surroundings } from "./source";

const TURNED_OFF = "Replying is turned off, by the setting replies.enabled or because config.json has a fault.";
const NO_ROUTE = "That agent takes a prompt only from its own terminal, and Beckon never types there.";
const MAY_BE_COVERED = "Its terminal may be showing another conversation. Type the next prompt there.";

/** Knows which sessions can be replied to and interrupted, and keeps the core told of that. */
export function createRoutes(
  { controlsOf, orders }: Observers,
  { sessions, annotate }: Surroundings,
  config: () => Config,
) {
  function whyUnreachable(session: Session): string | undefined {
    const controls = controlsOf(session);
    if (!controls?.commands.reply) return NO_ROUTE;
    return config()["replies.enabled"] ? controls.commands.whyUnreachable?.(controls.track) : TURNED_OFF;
  }

  /** For a session that can be reached. A reply goes only to a conversation that a terminal is sure to show. */
  function whyNoReply(session: Session): string | undefined {
    const { terminal, mayBeCovered } = session.facts;
    if (terminal?.missing === "none") return NOT_SHOWN;
    const controls = controlsOf(session);
    return controls?.commands.whyNoReply?.(controls.track) ?? (mayBeCovered ? MAY_BE_COVERED : undefined);
  }

  function routeOf(session: Session): Route {
    if (whyUnreachable(session)) return "closed";
    return whyNoReply(session) ? "interrupts-only" : "open";
  }

  function review(chosen = sessions.all()) {
    for (const session of chosen) {
      const route = routeOf(session);
      if (route !== session.route) annotate(session.id, { route });
    }
  }

  /** A session that comes or goes can change the route of another. Other evidence concerns only its own. */
  function takeUpdate(evidence: Evidence[]) {
    const own = [...new Set(evidence.map(({ session }) => sessions.get(session)))];
    const isSettled = own.every((session) => session?.route);
    review(isSettled ? own.filter((session) => session !== undefined) : undefined);
  }

  orders.onChange(() => review());
  return { whyUnreachable, whyNoReply, takeUpdate, review: () => review() };
}

export type Routes = ReturnType<typeof createRoutes>;

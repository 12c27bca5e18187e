import { isDeepStrictEqual } from "node:util";
import type { Problem } from "../../../shared/protocol";
import { fieldsOf } from "../../../shared/text";
import type { Claim, Facts } from "../../sessions/evidence";
import { mergeFacts } from "../../sessions/facts";
import type { Notes } from "../../sessions/notes";
import type { AgentEvent } from "../events";
import { toTitle } from "../kit/claims";
import type { Surroundings } from "./source";
import { trackToolCalls } from "./tool-calls";
import { trackWork } from "./work";

const NO_STATUS = JSON.stringify([undefined, undefined, undefined]);

/** Tells the core of one row's events, leaving out what it has been told already. */
export function createReporter(around: Surroundings, session: string, warnsOfConflicts: boolean) {
  const work = trackWork(around, session);
  const tools = trackToolCalls(around, session, work, warnsOfConflicts);
  let lastStatus = NO_STATUS;

  function isNewStatus({ testimony, overdueFrom }: Extract<Claim, { type: "status" }>, at: number): boolean {
    const before = lastStatus;
    lastStatus = JSON.stringify([testimony, overdueFrom, testimony && !testimony.undated ? at : undefined]);
    return lastStatus !== before;
  }

  function newFacts(news: Partial<Facts>): Claim[] {
    const known = around.sessions.get(session)?.facts;
    if (!known) return [];
    const facts = { ...news, agent: known.agent, agentSessionId: known.agentSessionId };
    return isDeepStrictEqual(mergeFacts(known, facts), known) ? [] : [{ type: "seen", facts }];
  }

  function isNoted(notes: Notes): boolean {
    const known = fieldsOf(around.sessions.get(session));
    return Object.entries(notes).every(([name, value]) => isDeepStrictEqual(known[name], value));
  }

  function toClaims(event: AgentEvent, at: number): Claim[] {
    switch (event.type) {
      case "tool-started":
      case "tool-ended":
      case "todos":
      case "stopping":
      case "noted":
        return [];
      case "seen":
        return newFacts(event.facts);
      case "status":
        return isNewStatus(event, at) ? [event] : [];
      case "turn-started": {
        // A row that its agent has not named goes by its first prompt.
        const needsTitle = event.byUser && !around.sessions.get(session)?.facts.title;
        return needsTitle ? [...newFacts({ title: toTitle(event.prompt) }), event] : [event];
      }
      default:
        return [event];
    }
  }

  function report(event: AgentEvent, source: string, at: number): Problem | undefined {
    tools.hear(event, at);
    if (event.type === "noted" && !isNoted(event.notes))
      around.annotate(session, event.notes, event.notes.isViewed ? source : undefined);
    if (event.type === "todos") work.noteTodos(event.todos);
    const refusal = around.report(toClaims(event, at).map((claim) => ({ ...claim, session, source, at })));
    if (event.type === "turn-started") work.followTask();
    return refusal;
  }

  return { session, report, activity: tools.activity, commands: tools.commands, steps: work.steps, todos: work.todos };
}

export type Reporter = ReturnType<typeof createReporter>;

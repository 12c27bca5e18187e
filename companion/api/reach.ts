import { BeckonError, codeOf, messageOf } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import { wasRefusedAs } from "../agents/refusals";
import type { Observers } from "../agents/runtime/observers";
import type { Routes } from "../agents/runtime/routes";
import type { Controls } from "../agents/runtime/source";
import type { Feed } from "../feed/feed";
import type { Session } from "../sessions/session";
import { sleepOn } from "../system/clock";
import { becomesTrue } from "../system/wait";
import { noSession } from "./lookup";

/** How long a reply that the agent has taken may need to show as a turn. Until then, a second reply is refused. */
const TURN_SHOWS_MS = 3000;

/** The part of an agent that takes replies can hear of a turn's end this much later than Beckon does. */
const CATCH_UP_MS = 1500;
const RETRY_MS = 100;

const WHY_NO_REPLY = {
  waiting: "That session has a dialog open, which a reply does not answer.",
  running: "That session is in the middle of a turn.",
  idle: "That session may have a menu open.",
  stale: "Beckon cannot tell whether that session is idle.",
};

/** Reaches the agents of this machine's sessions, or says why one cannot be reached. */
export function createReach(feed: Feed, agents: Observers, routes: Routes) {
  const replying = new Set<string>();

  function find(id: string) {
    feed.flush();
    const session = feed.ledger.get(id);
    const row = feed.ledger.row(id);
    if (!session || !row) throw noSession(id);
    return { session, row, controls: agents.controlsOf(session) };
  }

  const whyUnreachable = (session: Session) =>
    session.suspendedAt ? "That session is suspended." : routes.whyUnreachable(session);

  function whyNot(session: Session, { state, replyable, interruptible }: Row) {
    const unreachable = whyUnreachable(session);
    const reasonAtRest = state === "idle" ? routes.whyNoReply(session) : undefined;
    return {
      cannotReply: replyable ? undefined : (unreachable ?? reasonAtRest ?? WHY_NO_REPLY[state]),
      cannotInterrupt: interruptible ? undefined : (unreachable ?? "That session has no turn to stop."),
    };
  }

  function reach(id: string, doubt: "cannotReply" | "cannotInterrupt"): Controls & { session: Session } {
    const { session, row, controls } = find(id);
    const reason = whyNot(session, row)[doubt];
    if (!reason && controls) return { ...controls, session };
    throw refusal(reason ?? "", id);
  }

  /** A reply that was refused has done nothing, so it can be offered again while the session's rest is new. */
  async function offer(id: string, text: string): Promise<void> {
    const { session, track, commands } = reach(id, "cannotReply");
    try {
      await commands.reply?.(track, text);
    } catch (error) {
      const restedMs = feed.clock.now() - (session.shown?.since ?? 0);
      if (!wasRefusedAs("busy", error) || restedMs > CATCH_UP_MS) throw error;
      await sleepOn(feed.clock, RETRY_MS);
      if (feed.ledger.get(id)?.shown?.since !== session.shown?.since) throw error;
      return offer(id, text);
    }
  }

  return {
    find,
    whyNot,

    /** Why a session at work does not take a text in the way that was asked for. */
    whyNoDelivery(session: Session, { state }: Row): string {
      const otherwise = state === "running" ? "That turn cannot be steered or stopped now." : WHY_NO_REPLY[state];
      return whyUnreachable(session) ?? routes.whyNoReply(session) ?? otherwise;
    },

    async reply(id: string, text: string) {
      const { session, track } = reach(id, "cannotReply");
      if (replying.has(id))
        throw new BeckonError("refused", "Another reply is on its way there.", "Wait for its turn to end.");
      replying.add(id);
      try {
        await offer(id, text).catch(offerJump(id));
        // The agent does not take the reply for a typed prompt, so its turn could pass for a scheduled one.
        track.report([{ type: "seen", facts: { promptedAt: feed.clock.now() } }], "you");
        const hasTurn = async () => feed.ledger.get(id)?.turn?.startedAt !== session.turn?.startedAt;
        await becomesTrue(hasTurn, TURN_SHOWS_MS, 10);
      } finally {
        replying.delete(id);
      }
    },

    async steer(id: string, text: string) {
      const { track, commands } = reach(id, "cannotInterrupt");
      await commands.steer?.(track, text).catch(offerJump(id));
    },

    async interrupt(id: string) {
      const { track, commands } = reach(id, "cannotInterrupt");
      await commands.interrupt?.(track).catch(offerJump(id));
    },
  };
}

export type Reach = ReturnType<typeof createReach>;

export const refusal = (reason: string, id: string) =>
  new BeckonError("refused", reason, { action: { name: "focus", session: id } });

const offerJump = (id: string) => (error: unknown) => {
  throw codeOf(error) === "refused" ? refusal(messageOf(error), id) : error;
};

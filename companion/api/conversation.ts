import { BeckonError, codeOf, messageOf } from "../../shared/errors";
import { checkReplyLength } from "../../shared/limits";
import type { Row } from "../../shared/protocol";
import { startOf } from "../../shared/text";
import type { Observers } from "../agents/runtime/observers";
import type { Routes } from "../agents/runtime/routes";
import type { Controls } from "../agents/runtime/source";
import type { Feed } from "../feed/feed";
import { MAX_EXCHANGE_TEXT } from "../sessions/capacity";
import { dialogsOf, type Session } from "../sessions/session";
import { becomesTrue } from "../system/wait";
import type { Handlers } from "./handlers";
import { noSession } from "./lookup";
import { isLatestTurn, turnIdOf } from "./turn-id";

/** How long a reply that the agent has taken may need to show as a turn. Until then, a second reply is refused. */
const TURN_SHOWS_MS = 3000;

const WHY_NO_REPLY = {
  waiting: "That session has a dialog open, which a reply does not answer.",
  running: "That session is in the middle of a turn.",
  idle: "That session may have a menu open.",
  stale: "Beckon cannot tell whether that session is idle.",
};

/** The methods that read the last exchange of a session of this machine, and that carry its conversation on. */
export function conversationMethods(
  feed: Feed,
  agents: Observers,
  routes: Routes,
): Handlers<"show" | "reply" | "interrupt"> {
  const replying = new Set<string>();

  function find(id: string) {
    feed.flush();
    const session = feed.ledger.get(id);
    const row = feed.ledger.row(id);
    if (!session || !row) throw noSession(id);
    return { session, row, controls: agents.controlsOf(session) };
  }

  function whyNot(session: Session, { state, replyable, interruptible }: Row) {
    const unreachable = session.suspendedAt ? "That session is suspended." : routes.whyUnreachable(session);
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

  return {
    async show({ session: id }) {
      const { session, row, controls } = find(id);
      // A dialog that the turn's end did not bring belongs to a later turn, whose start was missed.
      const isPast = !!session.turn?.end && dialogsOf(session).some(({ outlivesTurn }) => !outlivesTurn);
      const { prompt, end } = (isPast ? undefined : session.turn) ?? {};
      // What the main agent said last has nothing to do with a subagent's request.
      const isMute =
        row.state === "running" || dialogsOf(session).some((each) => each.outlivesTurn && !each.unwitnessed);
      const recalled = prompt && (isMute || end?.reply) ? {} : ((await controls?.commands.read(controls.track)) ?? {});
      return {
        session: row,
        turn: turnIdOf(session),
        prompt: bounded(prompt ?? recalled.prompt),
        reply: isMute ? undefined : bounded(end?.reply ?? recalled.reply ?? end?.preview),
        activity: row.state === "running" ? (controls?.track.activity() ?? recalled.activity) : undefined,
        ...whyNot(session, row),
      };
    },

    async reply({ session: id, text: given, turn }) {
      checkReplyLength(given);
      const text = given.replaceAll("\r\n", "\n").trim();
      if (!text) throw new BeckonError("bad-reply-text", "The reply is empty.", "Write something.");
      if (/[^\P{Cc}\n\t]/u.test(text))
        throw new BeckonError(
          "bad-reply-text",
          "The reply holds a control character.",
          "Remove it, and send it again.",
        );
      if (turn !== undefined && !isLatestTurn(find(id).session, turn)) {
        const message = "That session has begun a later turn than the one that you answered.";
        throw new BeckonError("later-turn", message, { action: { name: "show-session", session: id } });
      }
      const { session, track, commands } = reach(id, "cannotReply");
      if (replying.has(id))
        throw new BeckonError("refused", "Another reply is on its way there.", "Wait for its turn to end.");
      replying.add(id);
      try {
        await commands.reply?.(track, text).catch(offerJump(id));
        // The agent does not take the reply for a typed prompt, so its turn could pass for a scheduled one.
        track.report([{ type: "seen", facts: { promptedAt: feed.clock.now() } }], "you");
        const hasTurn = async () => feed.ledger.get(id)?.turn?.startedAt !== session.turn?.startedAt;
        await becomesTrue(hasTurn, TURN_SHOWS_MS, 10);
        return { status: "sent" };
      } finally {
        replying.delete(id);
      }
    },

    async interrupt({ session: id }) {
      const { track, commands } = reach(id, "cannotInterrupt");
      await commands.interrupt?.(track).catch(offerJump(id));
      return { status: "sent" };
    },
  };
}

const refusal = (reason: string, id: string) =>
  new BeckonError("refused", reason, { action: { name: "focus", session: id } });

const offerJump = (id: string) => (error: unknown) => {
  throw codeOf(error) === "refused" ? refusal(messageOf(error), id) : error;
};

const bounded = (text?: string) =>
  text && text.length > MAX_EXCHANGE_TEXT
    ? `${startOf(text, MAX_EXCHANGE_TEXT)}\n\n[The rest is in the terminal.]`
    : text;

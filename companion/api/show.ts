import { BeckonError } from "../../shared/errors";
import { startOf } from "../../shared/text";
import type { Exchange } from "../agents/commands";
import { AGENTS } from "../agents/index";
import type { Feed } from "../feed/feed";
import { MAX_EXCHANGE_TEXT } from "../sessions/capacity";
import { plainExcerpt } from "../sessions/reply";
import { dialogsOf, type Session } from "../sessions/session";
import type { Handlers } from "./handlers";
import { findEnded } from "./lookup";
import type { Outbox } from "./outbox";
import type { Reach } from "./reach";
import { turnIdOf } from "./turn-id";

/** The methods that read what a session of this machine has said and is doing. */
export const showMethods = (feed: Feed, reach: Reach, outbox: Outbox): Handlers<"show" | "showEnded"> => ({
  async show({ session: id }) {
    const { session, row, controls } = reach.find(id);
    const { track, commands } = controls ?? {};
    const isRunning = row.state === "running";
    // A dialog that the turn's end did not bring belongs to a later turn, whose start was missed.
    const isPast = !!session.turn?.end && dialogsOf(session).some(({ outlivesTurn }) => !outlivesTurn);
    const { prompt, end } = (isPast ? undefined : session.turn) ?? {};
    // What the main agent said last has nothing to do with a subagent's request.
    const isMute = isRunning || dialogsOf(session).some((each) => each.outlivesTurn && !each.unwitnessed);
    const isKnown = prompt && !isRunning && (isMute || end?.reply);
    const recalled = (!isKnown && (await controls?.commands.read(controls.track))) || {};
    return {
      session: row,
      turn: turnIdOf(session),
      prompt: bounded(prompt ?? recalled.prompt),
      reply: isMute ? undefined : bounded(end?.reply ?? recalled.reply ?? end?.preview),
      earlier: earlierOf(session),
      said: isRunning ? bounded(saidInTurn(session, recalled)) : undefined,
      activity: isRunning ? (track?.activity() ?? recalled.activity) : undefined,
      steps: unlessEmpty(track?.steps()),
      todos: unlessEmpty(track?.todos()),
      model: session.model,
      mode: session.mode,
      costUsd: session.costUsd,
      outbox: unlessEmpty(outbox.list(id)),
      steerWarning: commands?.steerWarning,
      ...reach.whyNot(session, row),
    };
  },

  showEnded({ session: id }) {
    const { ledger, clock } = feed;
    const session = findEnded(feed.own, id);
    if (!session)
      throw new BeckonError("not-ended", "That session has not ended.", {
        action: { name: "show-session", session: id },
      });
    const words = ledger.lastWordsOf(id) ?? {};
    const { prompt, end } = words.turn ?? {};
    const { transcript } = ledger.storedEnded(clock.now()).find((each) => each.id === id) ?? {};
    const agent = AGENTS.find(({ name }) => name === session.agent);
    const recalled = (!(prompt && end?.reply) && agent?.exchangeIn?.(transcript)) || {};
    return {
      session,
      prompt: bounded(prompt ?? recalled.prompt),
      reply: bounded(end?.reply ?? recalled.reply ?? end?.preview),
      earlier: earlierOf(words),
      outbox: unlessEmpty(outbox.list(id)),
    };
  },
});

/** Until a transcript has this turn's first words, its last are those of the turn before. */
function saidInTurn({ turn }: Session, { reply }: Exchange): string | undefined {
  const isBehind = turn?.previousReply !== undefined && plainExcerpt(reply ?? "") === turn.previousReply;
  return isBehind ? undefined : reply;
}

const earlierOf = ({ earlier }: Pick<Session, "earlier">) =>
  unlessEmpty(earlier?.map(({ prompt, reply }) => ({ prompt, reply })));

const unlessEmpty = <T>(list?: T[]) => (list?.length ? list : undefined);

const bounded = (text?: string) =>
  text && text.length > MAX_EXCHANGE_TEXT
    ? `${startOf(text, MAX_EXCHANGE_TEXT)}\n\n[The rest is in the terminal.]`
    : text;

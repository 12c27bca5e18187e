import { randomUUID } from "node:crypto";
import { BeckonError, messageOf, toProblem } from "../../shared/errors";
import type { Row } from "../../shared/protocol";
import { describeProject } from "../../shared/wording";
import type { Delivery, Message } from "../../shared/work";
import type { Warnings } from "../alerts/warnings";
import type { Feed } from "../feed/feed";
import { sleepOn } from "../system/clock";
import type { Reach } from "./reach";

/** Of one session. */
const MAX_MESSAGES = 10;
/** A steer that the agent has neither taken nor refused by now is waiting for a tool to end. */
const STEER_MS = 1500;
/** How long a message waits for a session at rest to take prompts, as while a menu is open. */
const PATIENCE_MS = 30_000;
const LOST = "Beckon was restarted, and keeps no text on disk. Look in the terminal, and write it again if need be.";

interface Entry extends Omit<Message, "isWithdrawable"> {
  session: string;
  /** It has been handed to the agent, so it is never sent again. */
  isHanded?: boolean;
}

const isHeld = ({ isHanded, dropped }: Entry) => !isHanded && !dropped;

/** Keeps each text for a session at work until its agent has it. One that is dropped stays until the user takes it. */
export function createOutbox(feed: Feed, reach: Reach, warn: Warnings["warn"]) {
  const { ledger, clock } = feed;
  let entries: Entry[] = [];
  /** For each session, the start of the rest in which it was last sent a message. */
  const usedRests = new Map<string, number>();
  const of = (session: string) => entries.filter((entry) => entry.session === session);

  function count(session: string) {
    const dropped = of(session).filter((entry) => entry.dropped).length;
    const outbox = { pending: of(session).length - dropped, held: of(session).filter(isHeld).length, dropped };
    if (ledger.get(session)) feed.annotate(session, { outbox: of(session).length ? outbox : undefined });
    else feed.amendEnded(session, { dropped: dropped || undefined });
  }

  function add(session: string, text: string, delivery: Delivery, isHanded = false): Entry {
    if (of(session).length >= MAX_MESSAGES)
      throw new BeckonError("full", `That session has ${MAX_MESSAGES} undelivered messages.`, "Take some back.");
    const entry = { id: randomUUID(), session, text, delivery, isHanded };
    entries.push(entry);
    count(session);
    return entry;
  }

  function remove(entry: Entry) {
    entries = entries.filter((other) => other !== entry);
    count(entry.session);
  }

  function drop(dropped: Entry[], reason: string) {
    const [first] = dropped;
    if (!first) return;
    for (const entry of dropped) entry.dropped = reason;
    count(first.session);
    const place = ledger.row(first.session) ?? feed.own.ended().find(({ id }) => id === first.session);
    const outcome = first.mayHaveArrived ? "Message not confirmed" : "Message not delivered";
    const title = [outcome, place && describeProject(place)].filter(Boolean).join(": ");
    warn(title, first.text ? `${reason} Your text is with the session, in the list.` : reason);
  }

  /** What was queued behind a message that has failed may depend on it. What interrupts was meant to replace it. */
  async function hand(entry: Entry, handing: Promise<void>) {
    try {
      await handing;
      remove(entry);
    } catch (error) {
      if (toProblem(error).code === "unconfirmed") entry.mayHaveArrived = true;
      const dependents = of(entry.session).filter((each) => isHeld(each) && each.delivery !== "interrupt");
      if (entries.includes(entry)) drop([entry, ...dependents], messageOf(error));
    }
    review(entry.session);
  }

  function deliver(entry: Entry, { id, since }: Row) {
    entry.isHanded = true;
    usedRests.set(id, since);
    feed.annotate(id, { hasQueuedPrompt: true });
    const sending = reach.reply(id, entry.text);
    sending.catch(() => feed.annotate(id, { hasQueuedPrompt: undefined }));
    void hand(entry, sending);
  }

  function review(id: string) {
    const held = of(id).filter(isHeld);
    const [next] = held;
    const row = ledger.row(id);
    if (!next) return;
    if (!row) return drop(held, "The session ended first.");
    if (row.state === "stale") return drop(held, "Beckon lost track of what the session is doing.");
    const isAtRest = row.state === "idle" && row.reason !== "suspended" && !ledger.get(id)?.subagentsAtWork;
    const isSending = of(id).some(({ isHanded, dropped }) => isHanded && !dropped);
    if (!isAtRest || isSending || usedRests.get(id) === row.since) return;

    if (row.reason === "failed") return drop(held, "The turn failed.");
    if (row.reason === "interrupted" && next.delivery !== "interrupt") return drop(held, "The turn was interrupted.");
    if (row.replyable) return deliver(next, row);
    const leftMs = row.since + PATIENCE_MS - clock.now();
    if (leftMs > 0) clock.after(leftMs, () => review(id));
    else drop(held, reach.whyNot(reach.find(id).session, row).cannotReply ?? "");
  }

  for (const { id, outbox } of ledger.all()) {
    if (!outbox) continue;
    const lost = add(id, "", "queue");
    if (outbox.pending) drop([lost], LOST);
    // A message that had been dropped before has had its banner.
    lost.dropped = LOST;
    count(id);
  }

  feed.subscribe(({ local }) => {
    // A delivery flushes the feed, which must not happen in the middle of an update.
    for (const { session } of local) if (of(session.id).length) queueMicrotask(() => review(session.id));
    if (!local.some(({ row }) => !row)) return;
    const isListed = (id: string) => ledger.get(id) ?? feed.own.ended().find((ended) => ended.id === id);
    entries = entries.filter((entry) => isListed(entry.session) ?? isHeld(entry));
    for (const id of usedRests.keys()) if (!ledger.get(id)) usedRests.delete(id);
  });

  return {
    list: (session: string): Message[] =>
      of(session).map(({ id, text, delivery, dropped, mayHaveArrived, isHanded }) => ({
        id,
        text,
        delivery,
        dropped,
        mayHaveArrived,
        isWithdrawable: !!dropped || !isHanded,
      })),

    /** Resolves with whether the agent has the text already. Rejects if it is refused at once. */
    async send(session: string, text: string, delivery: Delivery): Promise<boolean> {
      const entry = add(session, text, delivery, delivery === "steer");
      try {
        if (delivery === "steer") {
          const steering = reach.steer(session, text);
          const isTaken = await Promise.race([steering.then(() => true), sleepOn(clock, STEER_MS)]);
          void hand(entry, steering);
          return !!isTaken;
        }
        if (delivery === "interrupt") {
          entries = [entry, ...entries.filter((other) => other !== entry)];
          await reach.interrupt(session);
        }
        return false;
      } catch (error) {
        // The turn may have ended by itself meanwhile.
        if (delivery === "interrupt" && entry.isHanded) return false;
        remove(entry);
        throw error;
      }
    },

    withdraw(session: string, message: string) {
      const entry = of(session).find(({ id }) => id === message);
      if (!entry || (entry.isHanded && !entry.dropped))
        throw new BeckonError("too-late", "That message has gone to the agent.", "Interrupt its turn, if need be.");
      remove(entry);
      feed.flush();
    },
  };
}

export type Outbox = ReturnType<typeof createOutbox>;

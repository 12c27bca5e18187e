import { randomUUID } from "node:crypto";
import type { Answer, Offer } from "../../../shared/methods";
import type { Delivery } from "../commands";
import type { SessionHold as Hold, Surroundings } from "./source";

/** Keeps each held hook until its request is answered or over. A request is answerable only while its hook is connected. */
export function createHolds({ sessions, annotate }: Surroundings) {
  const holds = new Map<string, Hold & { request: string; release?(output?: object): void }>();
  /** The tickets that have been issued for each session. `sweep` drops those that are spent. */
  const tickets = new Map<string, string[]>();
  const requestOf = ({ session, key }: Hold) => sessions.get(session)?.requests.find((open) => open.key === key);
  const reportOffer = ({ session, key }: Hold, offer?: Offer) => annotate(session, { answers: { key, offer } });

  return {
    /** A ticket for `wait`. Undefined if the request has closed, is held already, or cannot be shown whole. */
    issue(hold: Hold): string | undefined {
      const { id: request, parts, isPartial } = requestOf(hold) ?? {};
      const others = tickets.get(hold.session) ?? [];
      if (!request || !parts || isPartial || others.some((other) => holds.get(other)?.request === request))
        return undefined;
      const ticket = randomUUID();
      holds.set(ticket, { ...hold, request });
      tickets.set(hold.session, [...others, ticket]);
      return ticket;
    },

    /** Resolves with the hook's output, or undefined for no answer. `gone` resolves when the hook hangs up. */
    wait(ticket: string, gone: Promise<unknown>): Promise<object | undefined> {
      const hold = holds.get(ticket);
      if (!hold || hold.release) return Promise.resolve(undefined);
      reportOffer(hold, hold.offer);
      void gone.then(() => {
        if (holds.delete(ticket)) reportOffer(hold);
      });
      return new Promise((resolve) => (hold.release = resolve));
    },

    /** Undefined if no hook was there to take the answer. */
    deliver(request: string, answer: Answer): Delivery | undefined {
      const [ticket = "", hold] = [...holds].find(([, each]) => each.request === request && each.release) ?? [];
      hold?.release?.(hold.output(answer));
      holds.delete(ticket);
      return hold && { confirm: () => hold.confirm(answer) };
    },

    /** Releases the session's hooks whose requests have closed. An agent leaves its hook running after a Yes in the terminal. */
    sweep(session: string) {
      for (const ticket of tickets.get(session) ?? []) {
        const hold = holds.get(ticket);
        if (!hold || requestOf(hold)?.id === hold.request) continue;
        holds.delete(ticket);
        hold.release?.();
      }
      const left = tickets.get(session)?.filter((ticket) => holds.has(ticket));
      if (left?.length) tickets.set(session, left);
      else tickets.delete(session);
    },
  };
}

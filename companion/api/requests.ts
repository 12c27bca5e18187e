import QuickLRU from "quick-lru";
import { BeckonError, type Remedy } from "../../shared/errors";
import type { RequestPart } from "../../shared/methods";
import { excerpt } from "../../shared/text";
import type { Observers } from "../agents/runtime/observers";
import type { Feed } from "../feed/feed";
import type { Request } from "../sessions/evidence";
import { dialogsOf } from "../sessions/session";
import { probe } from "../system/processes";
import { checkAnswer, tooLate } from "./check-answer";
import { withFileChange } from "./file-change";
import type { Handlers } from "./handlers";

/** How many requests are remembered after they have closed, to tell a late answer from a mistyped id. */
const REMEMBERED = 2000;

/** The methods that show one request of this machine whole, and answer it. */
export function requestMethods(
  feed: Feed,
  agents: Observers,
  stored: { requests: { id: string }[] }[],
): Handlers<"getRequest" | "answer"> {
  const answering = new Set<string>();
  const known = new QuickLRU<string, true>({ maxSize: REMEMBERED });
  for (const { id } of stored.flatMap(({ requests }) => requests)) known.set(id, true);
  feed.subscribe(({ evidence }) => {
    for (const each of evidence) if (each.type === "request-opened") known.set(each.request.id, true);
  });

  function find(id: string) {
    for (const session of feed.ledger.all()) {
      const request = dialogsOf(session).find((open) => open.id === id);
      if (request) return { session, request, controls: agents.controlsOf(session) };
    }
    return undefined;
  }

  const inspect = async ({ request, controls }: NonNullable<ReturnType<typeof find>>) =>
    request.offer ? await controls?.commands.inspect?.(controls.track, request) : undefined;

  return {
    async getRequest({ request: id, brief }) {
      const found = find(id);
      if (!found)
        throw new BeckonError("no-request", "That request is no longer open.", { action: { name: "list-sessions" } });
      const { kind, summary = "", tool, parts = [], writes, isPartial } = found.request;
      const closer = await inspect(found);
      const { offer, parts: more = [] } = closer ?? { offer: found.request.offer };
      const incomplete =
        isPartial || (kind === "permission" && offer && found.controls?.commands.inspect && !closer) || undefined;
      const own = writes && !(brief && writes.replaces) ? await withFileChange(parts, writes) : parts;
      const cannotAnswer = offer ? undefined : (closer?.cannotAnswer ?? whyUnanswerable(found.request));
      return {
        id,
        kind,
        summary,
        tool,
        parts: [...more.filter(isWarning), ...own, ...more.filter((part) => !isWarning(part))],
        offer,
        answerable: !!offer,
        incomplete,
        cannotAnswer,
      };
    },

    async answer({ request: id, ...answer }) {
      if (answering.has(id)) throw tooLate();
      answering.add(id);
      try {
        // A killed agent leaves its hook connected.
        const process = find(id)?.session.facts.process;
        const found = process && (await probe(process)) === "gone" ? undefined : find(id);
        if (!found) throw known.has(id) ? tooLate() : noRequest(id);
        const { session, request } = found;
        const { offer, cannotAnswer } = (answer.decision === "allow" ? undefined : await inspect(found)) ?? request;
        const jump: Remedy = { action: { name: "focus", session: session.id } };
        if (!offer) throw new BeckonError("unanswerable", cannotAnswer ?? whyUnanswerable(request), jump);
        checkAnswer(offer, answer);
        const delivery = await agents.answer(session, request, answer);
        if (!delivery) throw tooLate();
        feed.reportNow(session.id, { type: "request-closed", key: request.key, isAnswered: true });
        return { status: "sent", confirmed: await delivery.confirm() };
      } finally {
        answering.delete(id);
      }
    },
  };
}

const isWarning = ({ role }: RequestPart) => role === "warning";

const noRequest = (id: string) =>
  new BeckonError("no-request", `There is no request "${excerpt(id, 60)}".`, { action: { name: "list-sessions" } });

function whyUnanswerable({ cannotAnswer, wasOffered, parts, summary }: Request): string {
  if (cannotAnswer) return cannotAnswer;
  if (wasOffered) return "The agent has stopped waiting for an answer from Beckon, and takes one only in its terminal.";
  if (parts) return "The agent takes the answer to this request only in its terminal.";
  return summary
    ? "Beckon had no room to keep this request whole."
    : "Beckon was restarted, and could not get this request back.";
}

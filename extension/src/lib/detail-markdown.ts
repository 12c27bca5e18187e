import type { Row, WholeRequest } from "../../../shared/protocol";
import { printable, reveal, startOf } from "../../../shared/text";
import { describeActivity, describeReason } from "../../../shared/wording";
import type { Exchange } from "../hooks/use-exchange";
import { fenced, literalLines, MAX_SHOWN_LENGTH, quoted } from "./markdown";
import { requestMarkdown, UNKNOWN_REQUEST } from "./request-markdown";
import { safeMarkdown } from "./safe-markdown";
import { firstOf, lastOf } from "./shorten";

/** These are short, so that the reply or the command below them starts on the first screen. */
const PROMPT_ABOVE_REPLY = 240;
const WORDS_ABOVE_REQUEST = 140;
const LEAD_IN = 4000;
const PROMPT_ALONE = 10_000;

/** The detail pane: each open request in full, or else the last exchange, or else what the row itself says. */
export function detailMarkdown(row: Row, requests: WholeRequest[], exchange: Exchange = {}): string {
  const body = row.requests.length ? writeWait(row, requests, exchange) : writeTurn(row, exchange);
  return [`## ${describeReason(row)}`, ...body].filter(Boolean).join("\n\n");
}

function writeWait(row: Row, requests: WholeRequest[], { reply }: Exchange) {
  const whole = row.requests.map((open) =>
    writeRequestOnce(requests.find(({ id }) => id === open.id) ?? { ...open, parts: [] }),
  );
  // A question often makes sense only after the words that lead up to it.
  if (row.reason === "question" && reply)
    return [safeMarkdown(printable(lastOf(reply.trim(), LEAD_IN))), "---", whole.join("\n\n---\n\n")];
  // One labelled line of plain text, so that the agent's words cannot pose as the request.
  const words = row.reason === "permission" && reply && lastOf(reply.trim(), WORDS_ABOVE_REQUEST).replace(/\s+/g, " ");
  return [words && quoted("The agent said", reveal(words)), whole.join("\n\n---\n\n")];
}

function writeTurn(row: Row, exchange: Exchange) {
  const { prompt, reply, activity } = exchange;
  const ownText = literalLines(describeActivity(row));
  if (row.state === "waiting") return [ownText || UNKNOWN_REQUEST];
  if (!reply)
    return [activity && fenced(printable(activity)), prompt && quoted("You", firstOf(prompt, PROMPT_ALONE)), ownText];
  return [
    row.note && `*${literalLines(row.note)}*`,
    prompt && quoted("You", firstOf(prompt, PROMPT_ABOVE_REPLY).replace(/\s+/g, " ")),
    writeReplyOnce(exchange),
  ];
}

function writeReply({ reply = "" }: Exchange): string {
  const shown = startOf(reply, MAX_SHOWN_LENGTH);
  const more = reply.length - shown.length;
  const cut = more ? `*The last ${more} characters are not shown here. Copy Reply has them.*\n\n` : "";
  return cut + safeMarkdown(printable(shown.replaceAll("\r\n", "\n")));
}

/** A cache, since the list renders again for every change of any row, and a request or a reply can be long. */
function once<T extends object>(write: (source: T) => string) {
  const written = new WeakMap<T, string>();
  return (source: T) => {
    const markdown = written.get(source) ?? write(source);
    written.set(source, markdown);
    return markdown;
  };
}

const writeRequestOnce = once(requestMarkdown);
const writeReplyOnce = once(writeReply);

import type { WholeRequest } from "../../../shared/methods";
import type { Ended, Row } from "../../../shared/protocol";
import { printable, reveal, startOf } from "../../../shared/text";
import { describeActivity, describeEnd, describeReason } from "../../../shared/wording";
import type { Exchange } from "../hooks/use-exchange";
import type { Work } from "../hooks/use-work";
import { isLive } from "./filter";
import { aside, blocks, fenced, literalLines, MAX_SHOWN_LENGTH, quoted } from "./markdown";
import { requestMarkdown, UNKNOWN_REQUEST } from "./request-markdown";
import { safeMarkdown } from "./safe-markdown";
import { firstOf, lastOf } from "./shorten";
import { filesMarkdown, outboxMarkdown, stepsMarkdown, todosMarkdown } from "./work-markdown";

/** These are short, so that the reply or the command below them starts on the first screen. */
const PROMPT_ABOVE_REPLY = 240;
const WORDS_ABOVE_REQUEST = 140;
const LEAD_IN = 4000;
const LATEST_WORDS = 600;
const PROMPT_ALONE = 10_000;

const RULE = "---";

/** The detail pane: each open request in full, or else what was said and done, or else what the row itself says. */
export function detailMarkdown(
  session: Row | Ended,
  requests: WholeRequest[],
  exchange: Exchange = {},
  work: Work = {},
): string {
  const outbox = outboxMarkdown(work.outbox);
  if (!isLive(session))
    return blocks([`## ${describeEnd(session)}`, outbox, outbox && RULE, ...writeEnded(session, exchange, work)]);
  const heading = `## ${describeReason(session)}`;
  if (session.state !== "waiting")
    return blocks([heading, outbox, outbox && RULE, ...writeTurn(session, exchange, work)]);
  const wait = session.requests.length
    ? writeWait(session, requests, exchange)
    : [literalLines(describeActivity(session)) || UNKNOWN_REQUEST];
  return blocks([heading, ...wait, outbox && RULE, outbox]);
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

function writeTurn(row: Row, exchange: Exchange, { diff }: Work) {
  const { reply, said, steps = [], todos, activity, cannotReply } = exchange;
  const isRunning = row.state === "running";
  const atWork = activity && steps.every(({ ok }) => ok !== undefined) ? [{ kind: "other", summary: activity }] : [];
  const commands = steps.filter(({ kind }) => kind === "execute");
  const isFinished = row.reason === "finished" && row.progress?.done === row.progress?.total;
  const done = blocks([
    said && safeMarkdown(printable(lastOf(said.trim(), LATEST_WORDS))),
    !isFinished && todosMarkdown(todos, row.progress),
    isRunning ? stepsMarkdown("Last steps", [...steps, ...atWork]) : stepsMarkdown("Last commands", commands),
    // A session that has had no task has changed nothing.
    row.reason !== "ready" && filesMarkdown(diff),
  ]);
  const takesText = row.replyable || !!row.deliveries?.length;
  return [
    row.note && aside(row.note),
    ...writeExchanges(exchange, reply || done ? writePrompt : writeLongPrompt),
    !reply && literalLines(row.question ?? row.reply ?? ""),
    done,
    // An action that cannot work is not offered, so the pane says why. An agent that never takes a reply needs no excuse.
    cannotReply &&
      !takesText &&
      row.abilities.includes("reply") &&
      aside(`No reply can be sent from here. ${cannotReply}`),
  ];
}

function writeEnded(ended: Ended, exchange: Exchange, { diff, worktree, cannotResume }: Work) {
  return [
    ...writeExchanges(exchange, writePrompt),
    filesMarkdown(diff),
    worktree?.cannotRemove && aside(`Its worktree cannot be removed. ${worktree.cannotRemove}`),
    cannotResume ? aside(cannotResume) : writeResuming(ended),
  ];
}

function writeResuming({ resumeCommand, host }: Ended) {
  if (resumeCommand) return `**Resume runs**\n\n${fenced(printable(resumeCommand), "shell")}`;
  return aside(host ? "Resume it on its own machine." : "Beckon cannot resume this session.");
}

/** A turn that the agent began by itself goes on with the prompt before it, which is then not repeated. */
function writeExchanges(last: Exchange, writeLastPrompt: (prompt: string) => string) {
  const all = [...(last.earlier ?? []), last];
  return all.flatMap((each, i) => {
    const prompt = each.prompt !== all[i - 1]?.prompt && each.prompt;
    const write = each === last ? writeLastPrompt : writePrompt;
    return [i > 0 && RULE, prompt && write(prompt), each.reply && writeReplyOnce(each)];
  });
}

const writeLongPrompt = (prompt: string) => quoted("You", firstOf(prompt, PROMPT_ALONE));
const writePrompt = (prompt: string) => quoted("You", firstOf(prompt, PROMPT_ABOVE_REPLY).replace(/\s+/g, " "));

function writeReply({ reply = "" }: Pick<Exchange, "reply">): string {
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

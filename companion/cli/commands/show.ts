import type { Result } from "../../../shared/methods";
import { printable, shellCommand } from "../../../shared/text";
import { describeAge, describeAgent, describeEnd, describePlace, describeReason } from "../../../shared/wording";
import type { Message, Step, Todo } from "../../../shared/work";
import { describeChanges, describeCost, describeMessage, describeProgress } from "../../../shared/work-wording";
import { callCompanion, endedNamedIn } from "../client";
import { styleMarkdown } from "../markdown";
import { colours, print, printJson, printText } from "../output";
import { printRequests } from "./read";

const TODO_MARKS = new Map([
  ["completed", "[x]"],
  ["in_progress", "[>]"],
]);

const shown = (text: string) => printable(text.replaceAll("\r\n", "\n").trimEnd());

export async function show(name: string, { json }: { json?: boolean }): Promise<void> {
  const result = await callCompanion("show", { session: name }).catch((error: unknown) =>
    callCompanion("showEnded", { session: endedNamedIn(error) }),
  );
  if (json) printJson(result);
  else if (isLive(result)) await printLive(result);
  else printEnded(result);
}

const isLive = (result: Result<"show" | "showEnded">): result is Result<"show"> => "state" in result.session;

async function printLive(result: Result<"show">) {
  const { session, turn, said, activity, steps = [], todos = [], model, mode, costUsd, outbox } = result;
  const context = session.contextPercent !== undefined && `${session.contextPercent}% of its context`;
  const cost = costUsd !== undefined && describeCost(costUsd);
  printHeading(session, [describeReason(session), describeAge(session.since), model, mode, context, cost]);
  printExchanges(result);
  if (said) printWords(said);
  if (session.state !== "idle") printSteps(steps, activity);
  if (session.progress && todos.length) printTodos(todos, describeProgress(session.progress));
  printOutbox(session.id, outbox);

  // In a pipe, the output of a session at rest is the exchange alone.
  if (session.changes && process.stdout.isTTY)
    print(`\n${describeChanges(session.changes)}  ${colours.dim(shellCommand("beckon", "diff", session.id))}`);
  if (session.replyable && turn && process.stdout.isTTY)
    print(colours.dim(`\n${shellCommand("beckon", "reply", session.id, "--turn", turn)} TEXT`));
  if (session.requests.length) print();
  await printRequests(session);
}

function printEnded(result: Result<"showEnded">) {
  printHeading(result.session, [describeEnd(result.session), describeAge(result.session.endedAt)]);
  printExchanges(result);
  printOutbox(result.session.id, result.outbox);
}

function printHeading(session: Result<"show" | "showEnded">["session"], more: (string | false | undefined)[]) {
  const about = [describeAgent(session), describePlace(session), ...more].filter(Boolean).join(" · ");
  print(`${colours.bold(printable(session.title))}  ${colours.dim(printable(about))}`);
}

function printExchanges({ earlier = [], ...last }: Result<"show" | "showEnded">) {
  let lastPrompt: string | undefined;
  for (const { prompt, reply } of [...earlier, last]) {
    // A turn that the agent began by itself goes on with the prompt before it.
    if (prompt && prompt !== lastPrompt) print(`\n${colours.cyan(shown(prompt).replace(/^/gm, "> "))}`);
    if (reply) printWords(reply);
    lastPrompt = prompt ?? lastPrompt;
  }
}

/** Without colours, as in a pipe, the words stay as written. */
const printWords = (text: string) => print(`\n${colours.isColorSupported ? styleMarkdown(shown(text)) : shown(text)}`);

function printSteps(steps: Step[], activity: string | undefined) {
  const ended = steps.filter(({ ok }) => ok !== undefined);
  if (ended.length || activity) print();
  for (const { summary, ok } of ended) printText(`${ok ? "✓" : "✗"} ${summary}`);
  if (activity) printText(`At work: ${activity}`);
}

function printTodos(todos: Todo[], progress: string) {
  print(`\nTo do, ${progress} done:`);
  for (const { text, status } of todos) printText(`  ${TODO_MARKS.get(status) ?? "[ ]"} ${text}`);
}

function printOutbox(session: string, outbox: Message[] = []) {
  for (const message of outbox) {
    printText(`\n${describeMessage(message)}`);
    if (message.text) print(shown(message.text).replace(/^/gm, "    "));
  }
  if (outbox.some(({ isWithdrawable }) => isWithdrawable))
    print(colours.dim(`\n${shellCommand("beckon", "withdraw", session)}`));
}

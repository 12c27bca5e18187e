import { checkReplyLength } from "../../../shared/limits";
import { printable, shellCommand, withoutBom } from "../../../shared/text";
import { describeDuration, describePlace, describeReason, describeSession } from "../../../shared/wording";
import { callCompanion, sessionToActOn, withCompanion } from "../client";
import { styleMarkdown } from "../markdown";
import { colours, print, printJson } from "../output";
import { printRequests } from "../requests";

const shown = (text: string) => printable(text.replaceAll("\r\n", "\n").trimEnd());

export async function show(name: string, { json }: { json?: boolean }): Promise<void> {
  await withCompanion(async ({ request }) => {
    const exchange = await request("show", { session: name });
    if (json) return printJson(exchange);
    const { session, turn, prompt, reply, activity } = exchange;
    const about = [
      session.agent,
      describePlace(session),
      describeReason(session),
      describeDuration(Date.now() - session.since),
    ];
    print(`${colours.bold(printable(session.title))}  ${colours.dim(printable(about.filter(Boolean).join(" · ")))}`);
    if (prompt) print(`\n${colours.cyan(shown(prompt).replace(/^/gm, "> "))}`);
    // Without colours, as in a pipe, the reply stays as written.
    if (reply) print(`\n${colours.isColorSupported ? styleMarkdown(shown(reply)) : shown(reply)}`);
    if (activity) print(`\nAt work: ${printable(activity)}`);
    // In a pipe the output is the exchange alone.
    if (session.replyable && turn && process.stdout.isTTY)
      print(colours.dim(`\n${shellCommand("beckon", "reply", session.id, "--turn", turn)} TEXT`));
    if (session.requests.length) print();
    await printRequests(session, request);
  });
}

export async function reply(name: string, given: string, { turn }: { turn?: string }): Promise<void> {
  const text = given === "-" ? await readReply() : given;
  const session = await sessionToActOn(name);
  await callCompanion("reply", { session: session.id, text, turn });
  print(printable(`Replied to ${describeSession(session)}.`));
}

export async function interrupt(name: string): Promise<void> {
  const session = await sessionToActOn(name);
  await callCompanion("interrupt", { session: session.id });
  print(printable(`Interrupted ${describeSession(session)}.`));
}

/** Stops reading once the text is too long. */
async function readReply(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text = withoutBom(text + String(chunk));
    checkReplyLength(text);
  }
  return text;
}

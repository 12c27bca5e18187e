import { checkReplyLength } from "../../../shared/limits";
import { printable, withoutBom } from "../../../shared/text";
import { describeDuration, describePlace, describeReason } from "../../../shared/wording";
import { callCompanion, withCompanion } from "../client";
import { styleMarkdown } from "../markdown";
import { colours, print, printJson } from "../output";
import { printRequests } from "../requests";

const shown = (text: string) => printable(text.replaceAll("\r\n", "\n").trimEnd());

export async function show(name: string, { json }: { json?: boolean }): Promise<void> {
  await withCompanion(async ({ request }) => {
    const exchange = await request("show", { session: name });
    if (json) return printJson(exchange);
    const { session, prompt, reply, activity } = exchange;
    const about = [
      session.agent,
      describePlace(session),
      describeReason(session),
      describeDuration(Date.now() - session.since),
    ];
    print(`${colours.bold(printable(session.title))}  ${colours.dim(printable(about.filter(Boolean).join(" · ")))}`);
    if (prompt) print(`\n${colours.cyan(shown(prompt).replace(/^/gm, "> "))}`);
    if (reply) print(`\n${styleMarkdown(shown(reply))}`);
    if (activity) print(`\nAt work: ${printable(activity)}`);
    if (session.requests.length) print();
    await printRequests(session, request);
  });
}

export async function reply(session: string, given: string): Promise<void> {
  const text = given === "-" ? await readReply() : given;
  await callCompanion("reply", { session, text });
  print("Sent.");
}

export async function interrupt(session: string): Promise<void> {
  await callCompanion("interrupt", { session });
  print("Interrupted.");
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

import { checkReplyLength } from "../../../shared/limits";
import { withoutBom } from "../../../shared/text";
import { describeSession } from "../../../shared/wording";
import { callCompanion, sessionToActOn } from "../client";
import { printText } from "../output";

export async function reply(name: string, given: string, { turn }: { turn?: string }): Promise<void> {
  const text = given === "-" ? await readReply() : given;
  const session = await sessionToActOn(name);
  await callCompanion("reply", { session: session.id, text, turn });
  printText(`Replied to ${describeSession(session)}.`);
}

export async function interrupt(name: string): Promise<void> {
  const session = await sessionToActOn(name);
  await callCompanion("interrupt", { session: session.id });
  printText(`Interrupted ${describeSession(session)}.`);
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

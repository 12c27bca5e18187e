import { checkReplyLength } from "../../../shared/limits";
import { printable, withoutBom } from "../../../shared/text";
import { describeSession } from "../../../shared/wording";
import { DELIVERIES, type Delivery } from "../../../shared/work";
import { callCompanion, endedNamedIn, sessionToActOn } from "../client";
import { printText } from "../output";

const PENDING = {
  steer: "It enters the turn once the tool at work has ended.",
  queue: "It is sent once the turn has ended.",
  interrupt: "It is sent once the turn has stopped.",
};

type ReplyOptions = { turn?: string } & Partial<Record<Delivery, true>>;

export async function reply(name: string, given: string, options: ReplyOptions): Promise<void> {
  const delivery = DELIVERIES.find((each) => options[each]);
  const text = given === "-" ? await readReply() : given;
  const session = await sessionToActOn(name);
  const isSteering = delivery === "steer" && session.deliveries?.includes(delivery);
  const { steerWarning } = isSteering ? await callCompanion("show", { session: session.id }) : {};
  if (steerWarning) console.error(printable(steerWarning));
  const { status } = await callCompanion("reply", { session: session.id, text, turn: options.turn, delivery });
  if (status === "pending" && delivery) printText(`Kept for ${describeSession(session)}. ${PENDING[delivery]}`);
  else printText(`Replied to ${describeSession(session)}.`);
}

/** Prints the text of each message that it takes back, so that none is lost. */
export async function withdraw(name: string): Promise<void> {
  const { session, outbox = [] } = await sessionToActOn(name).then(
    ({ id }) => callCompanion("show", { session: id }),
    (error: unknown) => callCompanion("showEnded", { session: endedNamedIn(error) }),
  );
  const messages = outbox.filter(({ isWithdrawable }) => isWithdrawable);
  for (const { id, text } of messages) {
    await callCompanion("withdraw", { session: session.id, message: id });
    printText(text);
  }
  if (!messages.length) console.error("No message can be taken back.");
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

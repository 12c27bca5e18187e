import { describeSession } from "../../../shared/wording";
import { callCompanion, sessionToActOn } from "../client";
import { printText } from "../output";

export async function end(name: string): Promise<void> {
  const session = await sessionToActOn(name);
  await callCompanion("end", { session: session.id });
  printText(`Ended ${describeSession(session)}.`);
}

import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import { reveal } from "../../../shared/text";
import { describeDuration, describeReason, STATE_NAMES } from "../../../shared/wording";
import { colours, print, printJson } from "../output";

export async function explain(name: string, { json }: { json?: boolean }): Promise<void> {
  const explanation = await withClient(beckonPaths().socket, (client) => client.request("explain", { session: name }));
  if (json) return printJson(explanation);

  const { session, because, pid, evidence } = explanation;
  const age = (at: number) => describeDuration(Date.now() - at);
  print(`${colours.bold(reveal(session.title))} (${session.id}${pid ? `, pid ${pid}` : ""})`);
  print(`${STATE_NAMES[session.state]} for ${age(session.since)}: ${describeReason(session)}. ${because}`);
  for (const { kind, summary } of session.requests)
    print(`Open ${kind}: ${summary || "its text was lost in a restart"}`);
  print(evidence.length ? "\nLatest evidence:" : "\nNo evidence yet, beyond that the session exists.");
  for (const { at, source, said } of evidence)
    print(`${colours.dim(`${age(at)} ago`.padStart(12))}  ${source}: ${said}`);
}

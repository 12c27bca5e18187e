import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import type { Result } from "../../../shared/protocol";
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
  for (const { id } of session.requests) {
    const request = await withClient(beckonPaths().socket, (client) =>
      client.request("getRequest", { request: id }),
    ).catch(() => undefined);
    if (request) printRequest(request);
  }
  print(evidence.length ? "\nLatest evidence:" : "\nNo evidence yet, beyond that the session exists.");
  for (const { at, source, said } of evidence)
    print(`${colours.dim(`${age(at)} ago`.padStart(12))}  ${source}: ${said}`);
}

/** All of it, so that nothing is allowed unseen. */
function printRequest({ id, kind, summary, parts, offer }: Result<"getRequest">): void {
  print(`Open ${kind}: ${summary || "its text was lost in a restart"}`);
  const shown = [...parts, ...(offer?.rule ? [{ label: "Always saves", text: offer.rule }] : [])];
  for (const { label, text } of shown) print(`  ${colours.dim(`${label}:`)}\n${reveal(text).replace(/^/gm, "    ")}`);
  if (!offer) return;
  const ways = [offer.questions.map(() => "--choice TEXT").join(" "), offer.decisions.join("|")].filter(Boolean);
  print(`  beckon answer ${id} ${ways.join(", or ")}${offer.modes.length ? ` [--mode ${offer.modes.join("|")}]` : ""}`);
}

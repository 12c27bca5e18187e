import type { WholeRequest } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { printable, reveal } from "../../../shared/text";
import { describeAge, describeReason, STATE_NAMES } from "../../../shared/wording";
import { callCompanion } from "../client";
import { colours, print, printJson } from "../output";

export async function explain(name: string, { json }: { json?: boolean }): Promise<void> {
  const explanation = await callCompanion("explain", { session: name });
  if (json) return printJson(explanation);
  const { session, because, pid, evidence } = explanation;
  print(`${colours.bold(printable(session.title))} (${session.id}${pid ? `, pid ${pid}` : ""})`);
  print(`${STATE_NAMES[session.state]} for ${describeAge(session.since)}: ${describeReason(session)}. ${because}`);
  await printRequests(session);
  print(evidence.length ? "\nLatest evidence:" : "\nNo evidence yet, beyond that the session exists.");
  for (const { at, source, said } of evidence)
    print(`${colours.dim(`${describeAge(at)} ago`.padStart(12))}  ${source}: ${said}`);
}

/** Prints each of a row's open requests whole, so that the user allows nothing without seeing it. */
export async function printRequests({ requests }: Row): Promise<void> {
  // A request may have been answered meanwhile.
  const whole = await Promise.all(
    requests.map(({ id }) => callCompanion("getRequest", { request: id }).catch(() => [])),
  );
  whole.flat().forEach(printRequest);
}

function printRequest({ id, kind, summary, parts, offer, cannotAnswer }: WholeRequest): void {
  // The summary of a plan or a question would only repeat its text.
  print(`Open ${kind}: ${kind === "permission" || !parts.length ? summary : ""}`.trimEnd());
  const shown = [...parts, ...(offer?.rule ? [{ label: "Always saves", text: offer.rule }] : [])];
  const spell = kind === "question" ? printable : reveal;
  for (const { label, text } of shown) print(`  ${colours.dim(`${label}:`)}\n${spell(text).replace(/^/gm, "    ")}`);
  if (!offer) return print(`  ${printable(cannotAnswer ?? "It can be answered only in its terminal.")}`);
  const choices = offer.questions.map(({ secret }) => (secret ? "--choice -" : "--choice TEXT"));
  const ways = [choices.join(" "), offer.decisions.join("|")].filter(Boolean);
  const modes = offer.modes.length ? ` [--mode ${offer.modes.join("|")}]` : "";
  print(reveal(`  beckon answer ${id} ${ways.join(", or ")}${modes}`));
}

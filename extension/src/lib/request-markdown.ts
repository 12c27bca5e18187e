import type { Offer, RequestPart, WholeRequest } from "../../../shared/methods";
import { printable, reveal, startOf } from "../../../shared/text";
import { aside, fenced, literal, literalLines, MAX_SHOWN_LENGTH } from "./markdown";
import { safeMarkdown } from "./safe-markdown";

type Question = Offer["questions"][number];

export const UNKNOWN_REQUEST = "Beckon did not hear what is being asked. Jump to the session to see it.";

export const isShownWhole = ({ parts }: WholeRequest): boolean =>
  parts.every(({ text }) => text.length <= MAX_SHOWN_LENGTH);

/** The request's only question, if choosing one of its options answers it. */
export function singleChoice(request: WholeRequest): Question | undefined {
  const [first, second] = request.offer?.questions ?? [];
  const isQuick = first?.options.length && !first.multiple && !first.secret;
  return isQuick && !second && isShownWhole(request) ? first : undefined;
}

export function requestMarkdown(request: WholeRequest): string {
  const choice = singleChoice(request);
  if (choice) return writeChoice(choice);

  const { kind, summary, tool, parts, offer, cannotAnswer } = request;
  // A question is only read. Anything else can be approved, so nothing in it may stay out of sight.
  const show = kind === "question" ? printable : reveal;
  const [first, ...others] = parts.map((part) => writePart(part, show));
  return [
    cannotAnswer && aside(cannotAnswer),
    // The summary would only repeat the start of the first part, unless it lists the files of a patch.
    first && parts[0]?.role !== "patch" ? literal(show(tool ?? "")) : literal(show(summary)) || UNKNOWN_REQUEST,
    first,
    offer?.rule && `**Always Allow saves**\n\n${fenced(reveal(offer.rule))}`,
    ...others,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function writePart({ label, text, format }: RequestPart, show: (text: string) => string): string {
  const shown = startOf(text, MAX_SHOWN_LENGTH);
  const more = text.length - shown.length;
  const cut = more
    ? `\n\n*${more} more characters are not shown here, so it can be allowed only in its terminal.*`
    : "";
  return `**${literal(show(label))}**\n\n${format === "markdown" ? safeMarkdown(show(shown)) : fenced(show(shown), format)}${cut}`;
}

/** The options are numbered as their shortcuts are. */
function writeChoice({ question, options }: Question): string {
  const items = options.map(
    ({ label, description }, i) => `${i + 1}. ${literalLines([label, description].filter(Boolean).join(": "))}`,
  );
  return `${literalLines(question)}\n\n${items.join("\n")}`;
}

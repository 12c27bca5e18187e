import type { Result, Row } from "../../../shared/protocol";
import { reveal } from "../../../shared/text";
import { describeActivity, describeReason } from "../../../shared/wording";

/** A command has a heap of about 100 MB, and a request can hold a whole file. */
const MAX_PART_LENGTH = 200_000;

/** Entities rather than backslashes: Raycast reads `\(` and `\[` as the start of a formula. */
export const literal = (text: string): string =>
  reveal(text).replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${reveal(text)}\n${fence}`;
}

/** The detail pane: each open request in full, or else how the last reply began. */
export function detailMarkdown(row: Row, requests: Result<"getRequest">[]): string {
  const heading = `## ${describeReason(row)}`;
  if (row.requests.length) {
    const whole = row.requests.map((open) =>
      requestMarkdown(requests.find(({ id }) => id === open.id) ?? { ...open, parts: [] }),
    );
    return `${heading}\n\n${whole.join("\n\n---\n\n")}`;
  }
  return `${heading}\n\n${literal(describeActivity(row)) || (row.state === "waiting" ? UNKNOWN : "")}`;
}

const UNKNOWN = "Beckon did not hear what is being asked. Jump to the session to see it.";

function requestMarkdown({ summary, parts }: Result<"getRequest">): string {
  const sections = parts.map(({ label, text, format }) => {
    const more = text.length - MAX_PART_LENGTH;
    const cut = more > 0 ? `\n\n*${more} more characters are not shown here.*` : "";
    return `**${literal(label)}**\n\n${fenced(text.slice(0, MAX_PART_LENGTH), format)}${cut}`;
  });
  return [literal(summary) || UNKNOWN, ...sections].join("\n\n");
}

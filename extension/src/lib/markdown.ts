import type { Result, Row } from "../../../shared/protocol";
import { excerpt, reveal } from "../../../shared/text";
import { describeActivity, describeReason } from "../../../shared/wording";

/** A command has a heap of about 100 MB, and a request can hold a whole file. */
const MAX_PART_LENGTH = 200_000;

/** What can be a mark anywhere; what can be one at the start of a line; and the colon that makes a link. */
const MARK = /[`*_~[<&$|\\]|(?<=^[ \t]*\d*)[#>+=.):-]|:(?=\/\/)/gm;

/** Entities rather than backslashes: Raycast reads `\(` and `\[` as the start of a formula. */
export const literal = (text: string): string => reveal(text).replace(MARK, (mark) => `&#${mark.charCodeAt(0)};`);

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${reveal(text)}\n${fence}`;
}

/** Keeps headings, lists, emphasis and plain code. Links, images, HTML, tables and formulas could hide or fetch, and are text. */
export function rendered(markdown: string): string {
  let result = "";
  let from = 0;
  for (const { 0: block, 3: code, index } of markdown.matchAll(CODE)) {
    // A fence's label is kept only if it could not be more than a language.
    const isPlain = code !== undefined && /^\s*[`~]+[\w+#-]{0,20}\n/.test(block);
    result += `${prose(markdown.slice(from, index))}\n${fenced(isPlain ? code : block, "")}\n`;
    from = index + block.length;
  }
  return result + prose(markdown.slice(from));
}

/** A fenced block at any depth; or, after a blank line, indented lines that are no list. */
const CODE =
  /^([ \t]*)(`{3,}|~{3,}).*\n([^]*?)\n[ \t]*\2[ \t]*$|(?<=\n\n)(?:(?: {4}|\t)(?![ \t]*([-*+]|\d+\.) ).*(?:\n|$))+/gm;

/** A lone asterisk is more often a glob than emphasis. */
const prose = (text: string): string =>
  reveal(text).replace(/`[^`\n<[\\|]+`|^ *\* |\*\*|[`~<[\\&$|*]/gm, (found) =>
    found.length > 1 ? found : literal(found),
  );

export const isShownWhole = ({ parts }: Result<"getRequest">): boolean =>
  parts.every(({ text }) => text.length <= MAX_PART_LENGTH);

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

function requestMarkdown({ summary, parts, offer }: Result<"getRequest">): string {
  const sections = parts.map(({ label, text, format }) => {
    const more = text.length - MAX_PART_LENGTH;
    const cut =
      more > 0 ? `\n\n*${more} more characters are not shown here, so it can be allowed only in its terminal.*` : "";
    const shown = text.slice(0, MAX_PART_LENGTH);
    return `**${literal(label)}**\n\n${format === "markdown" ? rendered(shown) : fenced(shown, format)}${cut}`;
  });
  // The summary is the tool's name and the start of one part, which is shown whole below.
  const [tool = ""] = summary.split(": ");
  const isRepeat = parts.some(({ text }) => excerpt(`${tool}: ${text}`) === summary);
  return [
    literal(isRepeat ? tool : summary) || UNKNOWN,
    ...(offer?.rule ? [`**Always Allow saves**\n\n${fenced(offer.rule, "")}`] : []),
    ...sections,
  ].join("\n\n");
}

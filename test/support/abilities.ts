import { readFileSync } from "node:fs";
import { join } from "node:path";

const PAGE = readFileSync(join(__dirname, "../../docs/agents.md"), "utf8");
const TABLE = PAGE.split("## What you can do with each")[1].match(/(^\|.*\n)+/m)[0];
const [HEADINGS, , ...ROWS] = TABLE.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));

/** The columns of the docs' table in which an agent has anything but "No", each by the first word of its heading. */
export function documentedAbilities(label) {
  const row = ROWS.find((cells) => cells[1]?.split(",")[0] === label);
  const columns = HEADINGS.filter((heading, i) => heading && heading !== "Agent" && row[i] !== "No");
  return columns.map((heading) => heading.split(" ")[0].toLowerCase());
}

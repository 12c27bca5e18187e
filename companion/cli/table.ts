import Table from "cli-table3";
import type { Row, Snapshot } from "../../shared/protocol";
import { bareId, tally } from "../../shared/sessions";
import { excerpt } from "../../shared/text";
import {
  describeActivity,
  describeDuration,
  describeLimits,
  describePause,
  describePlace,
  describeReason,
  STATE_NAMES,
} from "../../shared/wording";
import { colours } from "./output";

const GAP = 2;
const HEAD = ["STATE", "FOR", "SESSION", "WHERE", "WHAT", "ID"];
/** The columns of free text, which give way on a narrow terminal. */
const FLEXIBLE = [2, 3, 4];
const NARROWEST = 8;
const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle";

const PAINT = { waiting: colours.red, idle: colours.green, running: colours.blue, stale: colours.dim };

export function drawSnapshot(
  { sessions, problems, limits, pausedUntil }: Snapshot,
  columns = process.stdout.columns || Infinity,
): string {
  const { waiting, unseen } = tally(sessions);
  const notes = [describePause(pausedUntil), ...problems.map(({ message, remedy }) => `! ${message} ${remedy}`)];
  const warnings = notes.flatMap((note) => (note ? [colours.yellow(excerpt(note, 500))] : []));
  if (!sessions.length) return ["No sessions. Start an agent, and it appears here.", ...warnings].join("\n");

  const cells = sessions.map((row) => toCells(row, shortId(row, sessions)));
  const widths = fit(widthsOf(draw(cells)), columns);
  const lines = draw(cells, widths)
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
  const count = colours.bold(`${waiting} waiting`) + (unseen ? `, ${unseen} unseen` : "");
  return [count, ...lines, ...describeLimits(limits).map((line) => colours.dim(excerpt(line))), ...warnings].join("\n");
}

function toCells(row: Row, id: string): string[] {
  const mark = row.muted ? " (muted)" : row.unseen ? " •" : "";
  const what = [describeReason(row), describeActivity(row)].filter(Boolean).join(": ");
  return [
    PAINT[row.state](STATE_NAMES[row.state]) + mark,
    describeDuration(Date.now() - row.since),
    excerpt(row.title, 40),
    excerpt(describePlace(row), 40),
    excerpt(what, 100),
    colours.dim(id),
  ];
}

/** The shortest start of the id that `focus` and `explain` take for this session alone. */
function shortId(row: Row, rows: Row[]): string {
  const short = bareId(row).slice(0, 6);
  return rows.some((other) => other !== row && bareId(other).startsWith(short)) ? row.id : short;
}

function draw(cells: string[][], colWidths: number[] = []): Table.Table {
  const table = new Table({
    head: HEAD.map((title) => colours.dim(title)),
    colWidths,
    chars: Object.fromEntries(BORDERS.split(" ").map((border) => [border, ""])),
    style: { head: [], border: [], "padding-left": 0, "padding-right": GAP },
  });
  table.push(...cells);
  return table;
}

/** Laying a table out is what measures its columns, wide characters included. */
function widthsOf(table: Table.Table): number[] {
  table.toString();
  return table.options.colWidths.map((width) => width ?? 0);
}

function fit(natural: number[], columns: number): number[] {
  const widths = [...natural];
  const at = (column: number) => widths[column] ?? 0;
  for (let excess = widths.reduce((sum, width) => sum + width) - GAP - columns; excess > 0; excess--) {
    // What is being asked matters most, so it may stay twice as wide as the others.
    const weight = (column: number) => (at(column) <= NARROWEST ? 0 : at(column) / (column === 4 ? 2 : 1));
    const widest = FLEXIBLE.reduce((a, b) => (weight(b) > weight(a) ? b : a));
    if (!weight(widest)) break;
    widths[widest] = at(widest) - 1;
  }
  return widths;
}

import truncate from "cli-truncate";
import stringWidth from "string-width";
import type { Ended, Row, Snapshot } from "../../shared/protocol";
import { bareId, tally } from "../../shared/sessions";
import { excerpt } from "../../shared/text";
import { describeFigures } from "../../shared/work-wording";
import * as words from "../../shared/wording";
import { colours } from "./output";

const GAP = 2;
const HEAD = ["STATE", "FOR", "SESSION", "WHERE", "WHAT", "ID"];
/** The columns that give way on a narrow terminal, with their shares of it. What is being asked matters most. */
const SHARES: Record<string, number> = { SESSION: 1, WHERE: 1, WHAT: 2 };
const NARROWEST = 6;
const SHORT_ID = 6;
const SHOWN_ENDED = 5;

const PAINT = { waiting: colours.red, idle: colours.green, running: colours.blue, stale: colours.dim };

export function drawSnapshot(
  { sessions, ended, problems, limits, pausedUntil }: Snapshot,
  columns = process.stdout.columns || Infinity,
): string {
  const { waiting, unseen } = tally(sessions, ended);
  const notes = [words.describePause(pausedUntil), ...problems.map(({ message, remedy }) => `! ${message} ${remedy}`)];
  const warnings = notes.flatMap((note) => (note ? [colours.yellow(excerpt(note, 500))] : []));
  const all = [...sessions, ...ended];
  const past = ended.slice(0, SHOWN_ENDED).map((each) => endedCells(each, shortId(each, all)));
  const head = HEAD.map((title) => colours.dim(title));
  const lines = layOut([head, ...sessions.map((row) => toCells(row, shortId(row, all))), ...past], columns);
  if (!sessions.length)
    return ["No sessions. Start an agent, and it appears here.", ...(past.length ? lines : []), ...warnings].join("\n");

  const count = colours.bold(`${waiting} waiting`) + (unseen ? `, ${unseen} unseen` : "");
  const usage = words.describeLimits(limits).map((line) => colours.dim(excerpt(line)));
  return [count, ...lines, ...usage, ...warnings].join("\n");
}

const endedCells = (ended: Ended, id: string): string[] => [
  (ended.how === "died" ? colours.red : colours.dim)("Ended"),
  ...[...commonCells(ended, ended.endedAt), words.describeEnd(ended), id].map((cell) => colours.dim(cell)),
];

const toCells = (row: Row, id: string): string[] => [
  PAINT[row.state](words.STATE_NAMES[row.state]) + words.markOf(row),
  ...commonCells(row, row.since),
  cut(excerpt([words.describeWhat(row), ...describeFigures(row)].join(" · "), 400), 100),
  colours.dim(id),
];

const commonCells = (session: Row | Ended, since: number): string[] => [
  words.describeAge(since),
  excerpt(session.title, 40),
  excerpt(words.describePlace(session), 40),
];

/** A piece of the id that the commands take for this session alone. Ids that begin with a time differ at their ends. */
function shortId(row: Row | Ended, rows: (Row | Ended)[]): string {
  const others = rows.filter((other) => other !== row).map(bareId);
  const isUnique = (piece: string) => !others.some((id) => id.startsWith(piece) || id.endsWith(piece));
  return [bareId(row).slice(0, SHORT_ID), bareId(row).slice(-SHORT_ID)].find(isUnique) ?? row.id;
}

/** A failure loses its middle, since an error about a usage limit gives the time of its reset last. */
const cut = (cell: string, width: number) =>
  truncate(cell, width, { position: cell.startsWith("Failed: ") ? "middle" : "end" });

function layOut(rows: string[][], terminalWidth: number): string[] {
  const columns = HEAD.map((title, i) => ({
    width: Math.max(...rows.map((cells) => stringWidth(cells[i] ?? ""))),
    share: SHARES[title],
  }));
  const crowding = ({ width, share }: (typeof columns)[number]) => (share && width > NARROWEST ? width / share : 0);
  const total = columns.reduce((sum, { width }) => sum + width + GAP, -GAP);
  for (let excess = total - terminalWidth; excess > 0; excess--) {
    const widest = columns.reduce((a, b) => (crowding(b) > crowding(a) ? b : a));
    if (crowding(widest)) widest.width--;
  }
  // A cut through a wide character keeps it, and that takes one column of the gap.
  const pad = (cell: string, width: number) => cell + " ".repeat(Math.max(1, width + GAP - stringWidth(cell)));
  const draw = (cells: string[]) => columns.map(({ width }, i) => pad(cut(cells[i] ?? "", width), width));
  return rows.map((cells) => draw(cells).join("").trimEnd());
}

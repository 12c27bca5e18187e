// The lines of the report, and their record, which is the table in docs/performance.md.

export const ms = (value) => `${value.toFixed(Math.abs(value) < 100 ? 1 : 0)} ms`;
export const mb = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
export const percent = (value) => `${value.toFixed(2)}%`;
const times = (value) => `${value.toFixed(2)}x`;

/** `value` is the result as a number, and `unit` writes such a number. */
const line = (what, { own = "", baseline = "" }, value, unit, { target, spread }) => ({
  what,
  value,
  spread,
  cells: [what, own, baseline, unit(value), value <= target ? unit(target) : `${unit(target)}: missed`],
});

/** A baseline of nothing or less was lost in the noise, and gives no ratio. */
export const ratio = (what, own, baseline, goal, unit = ms) =>
  line(what, { own: unit(own), baseline: unit(baseline) }, baseline > 0 ? own / baseline : NaN, times, goal);

export const difference = (what, own, baseline, goal) =>
  line(what, { own: ms(own), baseline: ms(baseline) }, own - baseline, ms, goal);

/** A figure that has no baseline. */
export const figure = (what, value, goal, unit) => line(what, {}, value, unit, goal);

export const HEADINGS = ["What", "Beckon", "Baseline", "Result", "Target"];
export const toRow = (cells) => `| ${cells.join(" | ")} |`;
const cellsOf = (row) =>
  row
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.trim());
const isRowOf = (what) => (row) => cellsOf(row)[0] === what;

/** The result that the page has for a line. Undefined if it has no such row. */
export function recordedIn(page, { what }) {
  const row = page.split("\n").find(isRowOf(what));
  return row && cellsOf(row)[HEADINGS.indexOf("Result")];
}

/** Why a line fails the benchmark, if it does. */
export function faultOf(line, page) {
  const recorded = recordedIn(page, line);
  if (Number.isNaN(line.value)) return "gave no result. Run it again on a quiet machine.";
  const isWorse = recorded && line.value > parseFloat(recorded) + line.spread;
  return isWorse ? `is clearly worse than its record of ${recorded}.` : undefined;
}

/** The page, with the line in place of its record, or else at the end of the first table. */
export function withRecord(page, { what, cells }) {
  const rows = page.split("\n");
  const at = rows.findIndex(isRowOf(what));
  if (at >= 0) return rows.with(at, toRow(cells)).join("\n");
  const end = rows.indexOf("", rows.findIndex(isRowOf(HEADINGS[0])));
  return rows.toSpliced(end, 0, toRow(cells)).join("\n");
}

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describeActivity } from "../../shared/wording";

const FIXTURES = join(__dirname, "../fixtures");

export const traceNames = (agent) =>
  readdirSync(join(FIXTURES, agent))
    .map((file) => file.replace(".jsonl", ""))
    .sort();

export const readTrace = (agent, name) =>
  readFileSync(join(FIXTURES, agent, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const withoutRepeats = (items) => items.filter((item, index) => item !== items[index - 1]);

const AFTERMATH_MS = 2000;

/** When a recording is taken to start, unless it says so itself. Real times are never near zero. */
export const EPOCH = 1_800_000_000_000;

/** Plays each line at its time. */
export async function play(run, lines, onLine, epoch = EPOCH) {
  for (const line of lines) await onLine(line, epoch + line.t);
  await run.runTo(epoch + lines.at(-1).t + AFTERMATH_MS);
  return { ...run, frames: run.frames.map(({ t, rows }) => ({ t: t - epoch, rows })) };
}

const STEP_MS = 50;
const MAY_LAG_MS = 1000;
/** The screen was polled, so it trails the agent. */
const MAY_LEAD_MS = 1000;

const everyState = (states) => states.join("+") || "exited";
/** For agents that have no row until their first prompt, or several panes. */
export const mostUrgent = (states) => ["waiting", "running"].find((state) => states.includes(state)) ?? "idle";

/** Each stretch in which the rows differ from the recorded screens, as "<shown> while <screen>". */
function disagreements(lines, frames, sumUp) {
  // A menu that the user opened, and a dialog before any session, keep no session waiting.
  const truths = lines
    .filter(({ kind }) => kind === "truth")
    .map((truth) => (/other dialog|hook review/.test(truth.reason) ? { ...truth, state: "idle" } : truth));
  const screenAt = (t) =>
    sumUp([...new Map(truths.filter((each) => each.t <= t).map(({ pane, state }) => [pane, state])).values()]);
  const found = [];
  for (let t = truths[0]?.t ?? Infinity; t <= lines.at(-1).t + AFTERMATH_MS; t += STEP_MS) {
    const shown = sumUp(frames.findLast((frame) => frame.t <= t)?.rows.map(({ state }) => state) ?? []);
    const changes = truths.map((truth) => truth.t).filter((at) => at > t - MAY_LAG_MS && at <= t + MAY_LEAD_MS);
    found.push([t - MAY_LAG_MS, ...changes].map(screenAt).includes(shown) ? "" : `${shown} while ${screenAt(t)}`);
  }
  return withoutRepeats(found).filter(Boolean);
}

const label = ({ reason, requests }) => (requests.length ? `${reason}[${requests.length}]` : reason);

/** A hook and a witness report one dialog up to one poll apart. Such an instant of a bare wait is left out. */
function storyOf(frames) {
  const isInstant = ({ t, rows: [row] }, next) =>
    row?.state === "waiting" && !row.requests.length && next?.t - t <= 250;
  const lasting = frames.filter((frame, index) => !isInstant(frame, frames[index + 1]));
  return withoutRepeats(lasting.map(({ rows }) => rows.map(label).join("+") || "none")).join(" ");
}

/** Where the rows were wrong; the reason of each row as it changed, with [open requests]; and every alert. */
export const outcomeOf = (lines, { frames, alerts }, sumUp = everyState) => ({
  wrong: disagreements(lines, frames, sumUp),
  rows: storyOf(frames),
  alerts: alerts.map(({ row }) => (row ? `${row.reason}: ${describeActivity(row)}` : "died")),
});

/** A recording names the process that ran a hook only when it changes. Returns a function that gives a line's pid. */
export function callerPids({ processes }) {
  let last;
  return ({ caller }) => {
    if (caller && caller.pid !== last) processes.run(caller.pid, caller);
    last = caller?.pid ?? last;
    return last;
  };
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createAdapter } from "../../companion/agents/claude/adapter";
import { decide } from "../../companion/alerts/policy";
import { createLedger } from "../../companion/sessions/ledger";
import { DEFAULTS } from "../../companion/system/config";

export const TRACES = join(__dirname, "../fixtures/claude");

export const readTrace = (name) =>
  readFileSync(join(TRACES, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The adapter, the core and the alert policy, on a clock that the test moves. */
export function pipeline(config = DEFAULTS) {
  const ledger = createLedger();
  const adapter = createAdapter({ sessions: ledger, listHeadless: () => config["list.headless"] });
  const memories = new Map();
  const alertsDue = new Map();
  const frames = [];
  const alerts = [];
  let now = 0;

  function consider(change) {
    const { id } = change.session;
    const { memory, show, dueAt } = decide(memories.get(id) ?? { told: {}, up: false }, change, config, now);
    memories.set(id, memory);
    alertsDue.set(id, dueAt ?? Infinity);
    if (show) alerts.push({ t: now, kind: show, row: change.row });
  }

  function advance() {
    const changes = ledger.advance(now);
    for (const change of changes) {
      consider(change);
      if (!change.row) adapter.forget(change.session);
    }
    for (const [id, dueAt] of alertsDue) if (dueAt <= now) consider({ session: ledger.get(id), row: ledger.row(id) });
    if (changes.length) frames.push({ t: now, rows: ledger.rows() });
  }

  function runTo(t) {
    for (let due; (due = Math.min(ledger.dueAt(), ...alertsDue.values())) <= t; advance()) now = Math.max(now, due);
    now = t;
  }

  function feed(t, produce) {
    runTo(t);
    ledger.add(produce(), now);
    advance();
  }

  return {
    ledger,
    frames,
    alerts,
    runTo,
    bannersUp: () => [...memories.values()].filter(({ up }) => up).length,
    hook: (t, event, payload, env) => feed(t, () => adapter.hook({ event, payload, env, at: t })),
    pidFile: (t, pid, content) => feed(t, () => (content ? adapter.pidFile(content, t) : adapter.pidFileGone(pid, t))),
    exit(t, pid) {
      const ofProcess = () => ledger.all().filter(({ facts }) => facts.process?.pid === pid);
      feed(t, () => ofProcess().map(({ id }) => ({ type: "ended", session: id, at: t, source: "test" })));
    },
  };
}

/** Real times are never near zero. */
const EPOCH = 1_800_000_000_000;
const AFTERMATH_MS = 2000;

export function replay(lines) {
  const run = pipeline();
  const envs = new Map();
  for (const line of lines) {
    const t = EPOCH + line.t;
    if (line.kind === "hook") {
      const { payload, env = envs.get(payload.session_id) } = line;
      envs.set(payload.session_id, env);
      run.hook(t, payload.hook_event_name, payload, env);
    } else if (line.kind === "pidfile") {
      const { content } = line;
      const statusUpdatedAt = content?.statusUpdatedAt && EPOCH + content.statusUpdatedAt;
      run.pidFile(t, line.pid, content && { ...content, statusUpdatedAt });
    } else if (line.kind === "exit") run.exit(t, line.pid);
  }
  run.runTo(EPOCH + lines.at(-1).t + AFTERMATH_MS);
  return { ...run, frames: run.frames.map(({ t, rows }) => ({ t: t - EPOCH, rows })) };
}

export const withoutRepeats = (items) => items.filter((item, index) => item !== items[index - 1]);

const STEP_MS = 50;
const MAY_LAG_MS = 1000;
/** The screen was polled, so it trails the agent. */
const MAY_LEAD_MS = 1000;

/** Each stretch in which the rows differ from the recorded screen, as "<shown> while <screen>". */
export function disagreements(lines, frames) {
  // A menu that the user opened looks like a dialog, but nobody is being waited for.
  const truths = lines
    .filter(({ kind }) => kind === "truth")
    .map(({ t, state, reason }) => ({ t, state: reason === "other dialog" ? "idle" : state }));
  const screenAt = (t) => truths.findLast((truth) => truth.t <= t)?.state ?? "exited";
  const found = [];
  for (let t = truths[0]?.t ?? Infinity; t <= lines.at(-1).t + AFTERMATH_MS; t += STEP_MS) {
    const rows = frames.findLast((frame) => frame.t <= t)?.rows ?? [];
    const shown = rows.map(({ state }) => state).join("+") || "exited";
    const changes = truths.filter((truth) => truth.t > t - MAY_LAG_MS && truth.t <= t + MAY_LEAD_MS);
    const plausible = [screenAt(t - MAY_LAG_MS), ...changes.map(({ state }) => state)];
    found.push(plausible.includes(shown) ? "" : `${shown} while ${screenAt(t)}`);
  }
  return withoutRepeats(found).filter(Boolean);
}

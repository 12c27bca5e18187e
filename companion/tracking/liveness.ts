import type { Evidence } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import type { Session } from "../sessions/session";
import { pidExists, probe, processTable } from "../system/processes";

const TICK_MS = 500;
/** How many ticks lie between full probes, which also catch a zombie and a reused pid. */
const TICKS_PER_PROBE = processTable.cheap ? 1 : 30;
const TICKS_PER_IDLE_PROBE = processTable.cheap ? 20 : 120;

/** Ends each session whose process has gone, whether or not a hook said so. */
export function watchLiveness(sessions: Sessions, report: (evidence: Evidence[]) => void, signal: AbortSignal) {
  const probing = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let ticks = 0;

  async function check({ id, facts }: Session) {
    const { agent, agentSessionId, process } = facts;
    if (!process || probing.has(id)) return;
    probing.add(id);
    const found = await probe(process);
    probing.delete(id);
    if (found === "unknown" || sessions.get(id)?.facts.process?.pid !== process.pid) return;
    const about = { session: id, source: "process table", at: Date.now() };
    if (found === "gone") return report([{ ...about, type: "ended" }]);
    if (process.start) return;
    report([{ ...about, type: "seen", facts: { agent, agentSessionId, process: { ...process, start: found.start } } }]);
  }

  function tick() {
    timer = undefined;
    ticks++;
    for (const session of sessions.all()) {
      const { process } = session.facts;
      if (!process) continue;
      const period = session.shown?.state === "idle" ? TICKS_PER_IDLE_PROBE : TICKS_PER_PROBE;
      if (ticks % period === 0 || !pidExists(process.pid)) void check(session);
      keepTicking();
    }
  }

  function keepTicking() {
    if (!signal.aborted) timer ??= setTimeout(tick, TICK_MS);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    async checkAll() {
      await Promise.all(sessions.all().map(check));
      keepTicking();
    },
    /** Notes a new process's start at once, while its pid is still surely its own. */
    follow(session: Session) {
      if (!session.facts.process) return;
      if (!session.facts.process.start) void check(session);
      keepTicking();
    },
  };
}

import { randomUUID } from "node:crypto";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import type { Claim, Evidence } from "../../sessions/evidence";
import type { Sessions } from "../../sessions/ledger";
import { isInTurn, type Session } from "../../sessions/session";
import { about, closed, opened, rowId, toTitle } from "../kit/claims";
import { describeMessage } from "../kit/describe";
import { id, oneOf, parsePayload, path, text } from "../kit/fields";
import { AGENTS } from "../index";
import type { Hook } from "../observer";
import type { Source } from "../runtime/source";

export const REPORTS = ["waiting", "running", "idle", "ended"] as const;
export const AGENT_NAME = /^[\w.-]{1,32}$/;

const processId = z.object({ pid: z.int().positive(), start: z.string().optional() });

const payload = z.object({
  id,
  agent: z.string().regex(AGENT_NAME).default("script"),
  title: text,
  message: text,
  cwd: path,
  /** The row lasts as long as this process. */
  process: processId.optional(),
  /** A process in the script's terminal that outlasts the script, for the jump. */
  shell: processId.optional(),
});
export type Report = z.input<typeof payload>;

/** The source for `beckon report`. Its reports are believed as they are. */
export const script: Source = {
  name: "script",
  async start({ sessions, report }) {
    for (const session of sessions.all()) {
      const { id, facts, heardAt } = session;
      if (facts.process && !isFollowed(facts.agent))
        report(about(id, [testify(lastReport(session))], "state file", heardAt));
    }
    return {
      async hear(hook) {
        const refusal = report(hear(hook, sessions));
        if (refusal) throw BeckonError.from(refusal);
        return undefined;
      },
    };
  },
};

const isFollowed = (agent: string) => AGENTS.some(({ name }) => name === agent);

/** The state that a script last reported. The shown state lags behind it, and may have been saved in between. */
function lastReport(session: Session) {
  if (session.requests.length) return "waiting";
  return isInTurn(session) ? "running" : "idle";
}

/** Testimony that keeps the last report from going stale for as long as the `--pid` process lives. */
const testify = (state: "waiting" | "running" | "idle"): Claim => ({
  type: "status",
  testimony: { state, reason: "question", undated: true },
});

function hear({ event, payload: raw, env, at }: Hook, sessions: Sessions): Evidence[] {
  if (!oneOf(REPORTS)(event)) return [];
  const { id, agent, title, message, cwd, process, shell } = parsePayload(payload, raw);
  if (isFollowed(agent)) {
    const remedy = `Give another name, such as "${agent}-job".`;
    throw new BeckonError("bad-payload", `Beckon follows "${agent}" sessions by itself.`, remedy);
  }
  const row = rowId(agent, id);
  if (event === "ended") return about(row, [{ type: "ended" }], "beckon report", at);
  const session = sessions.get(row);
  const name = toTitle(title ?? session?.facts.title ?? id);
  const facts = { agent, agentSessionId: id, title: name, cwd, process, terminal: { process: shell, env } };
  const witness = (process ?? session?.facts.process) ? [testify(event)] : [];
  return about(row, [{ type: "seen", facts }, ...interpret(event, message, session), ...witness], "beckon report", at);
}

function interpret(state: "waiting" | "running" | "idle", message: string | undefined, session?: Session): Claim[] {
  const answered = closed(session, () => true);
  // Each "idle" report gets a turn id of its own, or the core would drop a second one as a repeat.
  const end: Claim = { type: "turn-ended", turn: randomUUID(), reason: "finished", reply: message };
  if (state === "idle") return [...answered, end];
  const work: Claim = isInTurn(session) ? { type: "activity" } : { type: "turn-started", byUser: true };
  if (state === "running") return [...answered, work];
  const asked = describeMessage("question", message ?? "Waiting for you");
  const isRepeat = session?.requests.some(({ summary }) => summary === asked.summary || (summary && !message));
  return isRepeat ? [work] : [...answered, work, opened("report", asked)];
}

import { randomUUID } from "node:crypto";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import { REQUEST_KINDS } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import type { Claim } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import { rowId, type Source } from "../agent";
import { about, closed, opened, toTitle } from "../claims";
import { describeMessage } from "../describe";
import { id, oneOf, parsePayload, path, text } from "../fields";
import { AGENTS } from "../index";

export const REPORTS = ["waiting", "running", "idle", "ended"] as const;

const processId = z.object({ pid: z.int().positive(), start: z.string().optional() });

const payload = z.object({
  id,
  agent: z
    .string()
    .regex(/^[\w.-]{1,32}$/)
    .default("script"),
  title: text,
  message: text,
  cwd: path,
  /** The row lasts as long as this process. */
  process: processId.optional(),
  /** A process in its terminal that outlasts the script. */
  shell: processId.optional(),
});
export type Report = z.input<typeof payload>;

/** What `beckon report` says is taken at its word. */
export const script: Source = {
  name: "script",
  observe: async ({ sessions, report }) => ({
    hook({ event, payload: raw, env, at }) {
      if (!oneOf(REPORTS)(event)) return;
      const { id, agent, title, message, cwd, process, shell } = parsePayload(payload, raw);
      if (AGENTS.some(({ name }) => name === agent)) {
        const remedy = `Give another name, such as "${agent}-job".`;
        throw new BeckonError("bad-payload", `Beckon follows "${agent}" sessions by itself.`, remedy);
      }
      const row = rowId(agent, id);
      if (event === "ended") return report(about(row, [{ type: "ended" }], "beckon report", at));
      const session = sessions.get(row);
      const terminal = { process: shell, env };
      const facts = {
        agent,
        agentSessionId: id,
        title: toTitle(title ?? session?.facts.title ?? id),
        cwd,
        process,
        terminal,
      };
      const claims: Claim[] = [{ type: "seen", facts }, ...interpret(event, message, session)];
      if (process ?? session?.facts.process) {
        // For as long as the process lives, its last word holds.
        claims.push({
          type: "witness",
          testimony: { state: event, reason: "question", sees: REQUEST_KINDS, undated: true },
        });
      }
      report(about(row, claims, "beckon report", at));
    },
  }),
};

function interpret(state: "waiting" | "running" | "idle", message: string | undefined, session?: Session): Claim[] {
  const answered = closed(session, () => true);
  // Each report of an end is news, so each gets a turn of its own.
  if (state === "idle")
    return [
      ...answered,
      { type: "turn-ended", turn: randomUUID(), reason: "finished", reply: message && excerpt(message) },
    ];
  const work: Claim =
    !session?.turn || session.turn.end ? { type: "turn-started", byUser: true } : { type: "activity" };
  if (state === "running") return [...answered, work];
  const asked = describeMessage("question", message ?? "Waiting for you");
  const isRepeat = session?.requests.some(({ summary }) => summary === asked.summary || (summary && !message));
  return isRepeat ? [work] : [...answered, work, opened("report", asked)];
}

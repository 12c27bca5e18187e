import type { Row } from "../../shared/protocol";
import { dialogsOf, type Session } from "./session";

/** A session as clients see it. Undefined until it has been settled once. */
export function toRow(session: Session): Row | undefined {
  const { id, facts, shown, turn, witness, mutedAt } = session;
  if (!shown) return undefined;
  const idle = shown.state === "idle";
  const end = idle ? turn?.end : undefined;
  return {
    id,
    agent: facts.agent,
    agentSessionId: facts.agentSessionId,
    state: shown.stale ? "stale" : shown.state,
    reason: shown.stale ? "silent" : shown.reason,
    since: shown.stale ? session.heardAt : shown.since,
    unseen: !!end && !end.viewed && (end.reason === "finished" || end.reason === "failed"),
    muted: mutedAt !== undefined,
    title: facts.title ?? facts.cwd?.split("/").findLast(Boolean) ?? facts.agent,
    cwd: facts.cwd,
    ...facts.checkout,
    requests: dialogsOf(session).map(({ id, kind, summary = "" }) => ({ id, kind, summary, answerable: false })),
    reply: end?.reply,
    note: shown.stale ? `was ${shown.state}` : idle && witness?.state === "idle" ? witness.note : end?.note,
    resumeCommand: facts.resumeCommand,
  };
}

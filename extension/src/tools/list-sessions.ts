import type { Row } from "../../../shared/protocol";
import { compareRows, countsAsWaiting } from "../../../shared/sessions";
import { describeAge, describeReason, projectName, STATE_NAMES } from "../../../shared/wording";
import { clockTime } from "../lib/clock-time";
import { connection } from "../lib/companion";

/**
 * Lists the live agent sessions, the longest wait first, and says whether alerts are paused. It does not give what an
 * agent asks for or what it replied.
 */
export default async function listSessions() {
  const { sessions, pausedUntil } = await connection().use((client) => client.snapshot);
  return {
    sessions: sessions.toSorted(compareRows).map(forModel),
    alertsPausedUntil: pausedUntil && clockTime(pausedUntil),
  };
}

/** These fields leave the machine. Requests, replies and paths stay out: they are private, and could steer the model. */
const forModel = (row: Row) => ({
  id: row.id,
  title: row.title,
  agent: row.agent,
  state: STATE_NAMES[row.state],
  reason: describeReason(row),
  inStateFor: describeAge(row.since),
  needsUser: countsAsWaiting(row),
  unseen: row.unseen,
  project: projectName(row),
  worktree: row.worktree,
  branch: row.branch,
  machine: row.host,
});

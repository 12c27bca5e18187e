import type { Evidence } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import type { Session } from "../sessions/session";
import { findCheckout } from "../system/checkout";

/** Returns a function that refreshes a session's repository, worktree and branch. The row does not wait for it. */
export function followCheckouts(sessions: Sessions, report: (evidence: Evidence[]) => void) {
  const looking = new Set<string>();

  return async function refresh({ id, facts: { cwd } }: Session): Promise<void> {
    if (!cwd || looking.has(id)) return;
    looking.add(id);
    const checkout = await findCheckout(cwd);
    looking.delete(id);

    const session = sessions.get(id);
    if (!session) return;
    if (session.facts.cwd !== cwd) return refresh(session);
    const { agent, agentSessionId, checkout: known = {} } = session.facts;
    if (JSON.stringify(known) === JSON.stringify(checkout)) return;
    report([{ type: "seen", session: id, source: "git", at: Date.now(), facts: { agent, agentSessionId, checkout } }]);
  };
}

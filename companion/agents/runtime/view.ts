import { isInTurn, type Session } from "../../sessions/session";
import type { Restored, View } from "../events";

const UNLISTED: View = { isListed: false, facts: {}, isInTurn: false, knownTurns: [], requests: [] };

export function viewOf(session: Session | undefined): View {
  if (!session) return UNLISTED;
  const { facts, shown, turn, knownTurns, requests, witness } = session;
  return {
    isListed: true,
    facts,
    shown: shown && {
      state: shown.stale ? "stale" : shown.state,
      since: shown.since,
      isSuspended: shown.reason === "suspended",
    },
    turn,
    isInTurn: isInTurn(session),
    knownTurns,
    requests,
    status: witness,
  };
}

export const restoredFrom = (session: Session): Restored => ({
  ...viewOf(session),
  savedAt: session.unwatchedSince ?? session.heardAt,
  heardAt: session.heardAt,
});

import type { Session } from "../sessions/session";

/** A turn goes by its start. One that has ended adds its end, since a queued prompt carries the same turn on. */
export function turnIdOf({ turn, shown }: Session): string {
  if (!turn) return `none-${shown?.since}`;
  return shown?.state === "idle" && turn.end ? `${turn.startedAt}-${turn.end.at}` : `${turn.startedAt}`;
}

/** Whether no later turn has begun since `turnIdOf` gave this id. */
export const isLatestTurn = (session: Session, id: string): boolean =>
  id === turnIdOf(session) || id === `${session.turn?.startedAt}`;

import { dialogsOf, type Session, type Standing } from "./session";

/** Between two turns a session can look idle for up to 200 ms. */
export const BLIP_MS = 300;
/** How long a witness gets to confirm that a turn has started. */
export const WITNESS_LAG_MS = 3000;
export const STALE_MS = 10 * 60_000;

export interface Verdict {
  standing: Standing;
  because: string;
  /** A witness says so too, so silence is no cause for doubt. */
  vouched: boolean;
  /** When the same evidence will mean something else. */
  expiresAt?: number;
}

/** Hooks say what; witnesses say whether. */
export function judge(session: Session, now: number): Verdict {
  const { witness, turn, choreSince } = session;
  const [request] = dialogsOf(session);

  if (request) {
    const since = witness && request.tentative ? witness.at : request.at;
    return {
      standing: { state: "waiting", reason: request.kind, since },
      because: "A request is open, and nothing has closed it.",
      vouched: witness?.state === "waiting" || !!request.unwitnessed,
    };
  }
  const { answeredAt = -Infinity } = session;
  if (witness?.state === "waiting" && witness.at <= answeredAt && now < answeredAt + WITNESS_LAG_MS) {
    const because = "Its request has just been answered, and its own status has yet to follow.";
    return { standing: running(answeredAt), because, vouched: true, expiresAt: answeredAt + WITNESS_LAG_MS };
  }
  if (witness?.state === "waiting") {
    return {
      standing: { state: "waiting", reason: witness.reason, since: witness.at },
      because: "The agent's own status says that it is waiting. No hook has said for what.",
      vouched: true,
    };
  }
  if (witness?.state === "running") {
    return { standing: running(witness.at), because: "The agent's own status says that it is working.", vouched: true };
  }
  if (witness) {
    const expiresAt = turn && !turn.end && turn.startedAt > witness.at ? turn.startedAt + WITNESS_LAG_MS : 0;
    if (turn && now < expiresAt) {
      return { standing: running(turn.startedAt), because: "A turn has just started.", vouched: false, expiresAt };
    }
    // A turn that stops without a word was cut short, and is never called finished.
    const reason = turn ? (turn.end?.reason ?? "interrupted") : "ready";
    return {
      standing: { state: "idle", reason, since: Math.max(witness.at, turn?.end?.at ?? 0) },
      because: "The agent's own status says that it is idle.",
      vouched: true,
    };
  }

  const workingSince = turn && !turn.end ? turn.startedAt : choreSince;
  if (workingSince !== undefined) {
    return {
      standing: running(workingSince),
      because: "Hooks say that work began, and none has ended it.",
      vouched: false,
    };
  }
  return {
    standing: { state: "idle", reason: turn?.end?.reason ?? "ready", since: turn?.end?.at ?? session.heardAt },
    because: turn ? "Hooks say that the turn is over." : "No turn has been heard of.",
    vouched: false,
  };
}

const running = (since: number): Standing => ({ state: "running", reason: "working", since });

/** Brings what is shown up to date. `dueAt` is when to do so again if no evidence comes first. */
export function settle(session: Session, now: number): { session: Session; dueAt: number } {
  const { standing, vouched, expiresAt = Infinity } = judge(session, now);
  const { shown } = session;

  const restsAt = standing.since + BLIP_MS;
  // An instant of work, such as a slash command, is no turn. Holding it back would only stretch it.
  const afterTurn = shown?.state === "running" && standing.since - shown.since >= BLIP_MS;
  if (standing.state === "idle" && afterTurn && standing.since <= now && now < restsAt) {
    return { session, dueAt: restsAt };
  }

  const trustedUntil = session.isInDoubt ? now : session.heardAt + STALE_MS;
  const staleAt = standing.state === "idle" || vouched ? Infinity : trustedUntil;
  const stale = now >= staleAt;
  const conflict = now < (session.conflict?.until ?? 0) ? session.conflict : undefined;
  return {
    session: { ...session, conflict, shown: { ...continued(session, standing), stale } },
    dueAt: Math.min(expiresAt, conflict?.until ?? Infinity, stale ? Infinity : staleAt),
  };
}

/** A state that goes on keeps the time at which it began. */
function continued({ shown, turn, requests, witness, heardAt }: Session, standing: Standing): Standing {
  if (!shown) return standing;
  if (shown.state !== standing.state) {
    // Without a witness, only the latest hook can date the change: the turn may be much older.
    return witness || standing.state === "waiting" ? standing : { ...standing, since: heardAt };
  }
  if (standing.state === "idle" && turn?.end && turn.end.at > shown.since) return standing;
  // The request is closed and the witness is about to follow. Its vaguer reason would only flicker.
  if (shown.state === "waiting" && !requests.length && standing.since < heardAt) return shown;
  return { ...standing, since: shown.since };
}

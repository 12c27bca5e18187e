import { RETRY_SHOWS_MS } from "./retry";
import { dialogsOf, type Session, type Standing } from "./session";
import { endSubagentsWork } from "./turns";

/** Between two turns a session can look idle for up to 200 ms. */
export const BLIP_MS = 300;
/** How long a witness gets to confirm that a turn has started. */
export const WITNESS_LAG_MS = 3000;
/** Where no hook tells of turns, work this short is taken for a slash command. */
const SLASH_COMMAND_MS = 1000;
/** No person answers a dialog this soon. */
export const SELF_APPROVAL_MS = 400;
/** An agent that has approved one request by itself gets this long for the next, as on a busy machine. */
const KNOWN_SELF_APPROVAL_MS = 800;
export const STALE_MS = 10 * 60_000;

export interface Verdict {
  standing: Standing;
  because: string;
  /** A witness confirms the state, or none can, so the row does not go stale when no hook comes. */
  vouched: boolean;
  /** When the verdict changes even if no evidence arrives. */
  expiresAt?: number;
}

/** Decides the state. Hooks tell what is asked and how a turn ended; a witness tells whether that still holds. */
export function judge(session: Session, now: number): Verdict {
  const verdict = weigh(session, now);
  const { standing } = verdict;
  const { retry, shown } = session;

  const countsAt = standing.since + selfApprovalMs(session);
  if (standing.reason === "permission" && shown?.state !== "waiting" && standing.since <= now && now < countsAt) {
    const because = "A request has just opened, which the agent may approve by itself.";
    const before = weigh({ ...session, requests: [] }, now).standing;
    const meanwhile = before.state === "waiting" ? running(standing.since) : before;
    return { standing: meanwhile, because, vouched: true, expiresAt: countsAt };
  }
  if (standing.state !== "running" || !retry) return verdict;
  // `since` names the retry, so it stays where it is when the clock is set back.
  const showsAt = Math.min(retry.since, retry.lastAt) + RETRY_SHOWS_MS;
  if (now < showsAt) return { ...verdict, expiresAt: Math.min(showsAt, verdict.expiresAt ?? Infinity) };
  const because = "A request to the model has failed, and the agent is trying again.";
  return { ...verdict, standing: { ...standing, reason: "retrying" }, because };
}

function selfApprovalMs(session: Session): number {
  if (session.approvesItself) return KNOWN_SELF_APPROVAL_MS;
  return dialogsOf(session)[0]?.mayApproveItself ? SELF_APPROVAL_MS : 0;
}

function weigh(session: Session, now: number): Verdict {
  const { witness, turn, choreSince, suspendedAt } = session;
  const [request] = dialogsOf(session);

  if (suspendedAt) {
    const because = "Its process is stopped, as by Ctrl-Z.";
    return { standing: { state: "idle", reason: "suspended", since: suspendedAt }, because, vouched: true };
  }
  if (request) {
    const since = witness && request.tentative ? witness.at : request.at;
    return {
      standing: { state: "waiting", reason: request.kind, since },
      because: "A request is open, and nothing has closed it.",
      vouched: witness?.state === "waiting" || !!request.unwitnessed || !!request.announcesEnd,
    };
  }
  const { answeredAt = -Infinity } = session;
  if (witness?.state === "waiting" && witness.at <= answeredAt && now < answeredAt + WITNESS_LAG_MS) {
    const because = "A request has just been answered, and the agent's own status has yet to show that.";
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
    // If the witness says idle and no hook has ended the turn, the turn was interrupted rather than finished.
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
  const whyNoTurn = session.unknownFrom
    ? "Its process is there, but it has sent no hook and gives no status."
    : "No turn has been heard of.";
  return {
    standing: { state: "idle", reason: turn?.end?.reason ?? "ready", since: turn?.end?.at ?? session.heardAt },
    because: turn ? "Hooks say that the turn is over." : whyNoTurn,
    vouched: false,
  };
}

const running = (since: number): Standing => ({ state: "running", reason: "working", since });

/** Brings what is shown up to date. `dueAt` is when to do so again if no evidence comes first. */
export function settle(session: Session, now: number): { session: Session; dueAt: number } {
  // Hooks alone can miss a subagent's end, which must not cost the task its alert.
  const givenUpAt = session.subagentsAtWork && !session.witness ? session.heardAt + STALE_MS : Infinity;
  if (now >= givenUpAt) return settle(endSubagentsWork(session, givenUpAt), now);

  const { standing, vouched, expiresAt = Infinity } = judge(session, now);
  const { shown, turn, unknownFrom = Infinity } = session;

  const restsAt = standing.since + (turn?.end?.pauseMs ?? BLIP_MS);
  // Idle is shown late, in case another turn follows. Not after an instant of work, such as a slash command.
  const afterTurn = shown?.state === "running" && standing.since - shown.since >= BLIP_MS;
  if (standing.state === "idle" && afterTurn && standing.since <= now && now < restsAt) {
    return { session, dueAt: restsAt };
  }

  const trustedUntil = session.isInDoubt ? now : (session.blindSpot?.from ?? session.heardAt + STALE_MS);
  const doubtedFrom = standing.state === "idle" ? unknownFrom : trustedUntil;
  const staleAt = vouched ? Infinity : doubtedFrom;
  const stale = now >= staleAt;
  const conflict = now < (session.conflict?.until ?? 0) ? session.conflict : undefined;
  const next = continued(session, standing);
  const snooze = isSnoozed(session, next, now) ? session.snooze : undefined;
  const idleSince = next.state === "idle" && !session.suspendedAt ? next.since : session.idleSince;
  const deadlines = [expiresAt, givenUpAt, conflict?.until, snooze?.until, stale ? undefined : staleAt];
  return {
    session: { ...session, conflict, snooze, idleSince, shown: { ...next, stale } },
    dueAt: Math.min(...deadlines.map((at) => at ?? Infinity)),
  };
}

/** A snooze ends with its time, with its wait, or when the session asks something new. */
function isSnoozed(session: Session, { state, since }: Standing, now: number): boolean {
  const { snooze } = session;
  if (!snooze || now >= snooze.until || state !== "waiting" || since !== snooze.since) return false;
  const dialogs = dialogsOf(session);
  return dialogs.length ? dialogs.every(({ id }) => snooze.requests.includes(id)) : !snooze.requests.length;
}

/** A state that goes on keeps the time at which it began. */
function continued(session: Session, standing: Standing): Standing {
  const { shown, turn, requests, witness, heardAt, idleSince, clearedAt = -Infinity } = session;
  if (!shown || shown.reason === "suspended" || standing.reason === "suspended") return standing;
  if (shown.state !== standing.state) {
    // Work that was no turn, such as a slash command, leaves the session as idle as it was.
    const wasNoTurn = turn ? turn.startedAt < (idleSince ?? 0) : standing.since - shown.since < SLASH_COMMAND_MS;
    if (standing.state === "idle" && idleSince !== undefined && wasNoTurn) return { ...standing, since: idleSince };
    // Without a witness, only the latest hook can date the change: the turn may be much older.
    return witness || standing.state === "waiting" ? standing : { ...standing, since: heardAt };
  }
  if (standing.state === "idle" && turn?.end && turn.end.at > shown.since) return standing;
  // A dialog that opens when all others have closed is a new wait, however short the gap.
  if (standing.state === "waiting" && requests.length && shown.since < clearedAt && clearedAt <= standing.since)
    return standing;
  // The request has closed, but the witness still says waiting. Showing its vaguer reason would only flicker.
  if (shown.state === "waiting" && !requests.length && standing.since < heardAt) return shown;
  return { ...standing, since: shown.since };
}

import type { Row } from "../../shared/protocol";
import { folderName } from "../../shared/text";
import { resumeCommandOf } from "./resume";
import { describeRetry, isStuck } from "./retry";
import { dialogsOf, isUnconfirmed, isUnseen, type Session } from "./session";
import { tickAfter } from "./turns";

const TERMINAL_NOTES = { none: "no terminal", unsure: "terminal unknown" };

/** A session as clients see it. Undefined until it has been settled once. */
export function toRow(session: Session): Row | undefined {
  const row = toAgentsRow(session);
  const { awaited } = session.facts;
  if (!row || !awaited) return row;
  if (row.state === "waiting") return { ...row, agent: awaited.agent, reason: "other" };
  const note = `it may be ${awaited.hasPrompt ? "" : "ready for a first prompt, or "}asking you to trust the folder or to sign in`;
  return { ...row, agent: awaited.agent, state: "stale", reason: "unreported", note };
}

function toAgentsRow(session: Session): Row | undefined {
  const { id, facts, shown, turn, witness, mutedAt, retry } = session;
  if (!shown) return undefined;
  const idle = shown.state === "idle";
  const end = idle ? turn?.end : undefined;
  const isSuspended = shown.reason === "suspended";
  const missing = facts.terminal?.missing;
  const route = shown.stale || isSuspended ? "closed" : (session.route ?? "closed");
  const dialogs = shown.state === "waiting" ? dialogsOf(session) : [];
  return {
    id,
    agent: facts.agent,
    agentSessionId: facts.agentSessionId,
    abilities: facts.abilities ?? [],
    state: shown.stale ? "stale" : shown.state,
    reason: reasonOf(session, shown),
    since: shown.stale ? session.heardAt : shown.since,
    unconfirmed: isUnconfirmed(session) && dialogs.length ? true : undefined,
    stuckSince: shown.reason === "retrying" && retry && isStuck(retry) ? retry.since : undefined,
    unseen: hasUnseenEnd(session),
    quiet: end?.isQuiet,
    muted: mutedAt !== undefined,
    title: facts.title ?? folderName(facts.cwd) ?? facts.agent,
    cwd: facts.cwd,
    ...facts.checkout,
    requests: dialogs.map(({ id, kind, summary = "", offer }) => ({ id, kind, summary, answerable: !!offer })),
    reply: end?.preview,
    question: end?.question,
    // Hooks alone cannot tell that the input box is free: a menu may be open.
    replyable: route === "open" && idle && witness?.state === "idle",
    interruptible: route !== "closed" && !idle && !turn?.end,
    snoozedUntil: session.snooze?.until,
    note: [noteOf(session), missing && TERMINAL_NOTES[missing]].filter(Boolean).join("; ") || undefined,
    contextPercent: session.contextPercent && Math.round(session.contextPercent),
    conflict: session.conflict,
    resumeCommand: resumeCommandOf(facts),
  };
}

const awaitsSubagents = ({ subagentsAtWork, shown }: Session) => subagentsAtWork && shown?.reason === "finished";

function reasonOf(session: Session, { stale, reason }: NonNullable<Session["shown"]>): string {
  if (stale) return "silent";
  return awaitsSubagents(session) ? "ready" : reason;
}

/** Work that the agent begins by itself leaves the last reply as unseen as it was. */
function hasUnseenEnd(session: Session): boolean {
  const { shown, turn } = session;
  if (shown?.state === "running") return !shown.stale && !!tickAfter(session)?.unseen;
  return shown?.state === "idle" && !awaitsSubagents(session) && isUnseen(turn?.end);
}

function noteOf(session: Session): string | undefined {
  const { shown, turn, witness, retry, blindSpot } = session;
  if (shown?.stale && shown.state === "idle") return "it reports nothing of what it is doing";
  if (shown?.stale) return blindSpot?.note ?? `was ${shown.state}`;
  if (shown?.reason === "retrying") return retry && describeRetry(retry);
  if (shown?.state !== "idle") return undefined;
  if (shown.reason === "suspended") return "type fg in its terminal to go on";
  if (awaitsSubagents(session)) return "a subagent is still working";
  return turn?.end?.scheduledWork ?? (witness?.state === "idle" ? witness.note : turn?.end?.note);
}

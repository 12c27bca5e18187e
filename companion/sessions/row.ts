import type { Row } from "../../shared/protocol";
import { folderName } from "../../shared/text";
import { DELIVERIES, type Delivery } from "../../shared/work";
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
  const { id, facts, shown, turn, witness, mutedAt, retry, outbox } = session;
  if (!shown) return undefined;
  const idle = shown.state === "idle";
  const end = idle ? turn?.end : undefined;
  const isSuspended = shown.reason === "suspended";
  const missing = facts.terminal?.missing;
  const route = shown.stale || isSuspended ? "closed" : (session.route ?? "closed");
  const dialogs = shown.state === "waiting" ? dialogsOf(session) : [];
  const unseen = hasUnseenEnd(session);
  const earlier = (unseen && end && session.earlier) || [];
  const interruptible = route !== "closed" && !idle && !turn?.end;
  return {
    id,
    agent: facts.agent,
    agentLabel: facts.agentLabel,
    surface: facts.surface?.label,
    agentSessionId: facts.agentSessionId,
    abilities: facts.abilities ?? [],
    state: shown.stale ? "stale" : shown.state,
    reason: reasonOf(session, shown),
    since: shown.stale ? session.heardAt : shown.since,
    unconfirmed: isUnconfirmed(session) && dialogs.length ? true : undefined,
    stuckSince: shown.reason === "retrying" && retry && isStuck(retry) ? retry.since : undefined,
    unseen,
    quiet: end?.isQuiet ?? (idle && outbox?.held ? true : undefined),
    muted: mutedAt !== undefined,
    title: facts.title ?? folderName(facts.cwd) ?? facts.agent,
    cwd: facts.cwd,
    ...facts.checkout,
    requests: dialogs.map(({ id, kind, summary = "", offer }) => ({ id, kind, summary, answerable: !!offer })),
    reply: end?.preview,
    question: end?.question ?? earlier.findLast(({ question }) => question)?.question,
    earlier: earlier.length || undefined,
    changes: session.changes,
    progress: session.progress,
    pending: outbox?.pending || undefined,
    dropped: outbox?.dropped || undefined,
    // Hooks alone cannot tell that the input box is free: a menu may be open.
    replyable: route === "open" && idle && witness?.state === "idle",
    deliveries: route === "open" && !idle ? deliveriesTo(session, interruptible) : undefined,
    interruptible,
    endable: (idle && !shown.stale && !isSuspended && !session.subagentsAtWork && isAgentsTerminal(facts)) || undefined,
    snoozedUntil: session.snooze?.until,
    note: [noteOf(session), missing && TERMINAL_NOTES[missing]].filter(Boolean).join("; ") || undefined,
    contextPercent: session.contextPercent && Math.round(session.contextPercent),
    conflict: session.conflict,
    resumeCommand: resumeCommandOf(facts),
  };
}

/** Nothing is sent into a turn while a dialog is open. */
function deliveriesTo({ facts, shown }: Session, isInTurn: boolean): Delivery[] {
  const steers = isInTurn && shown?.state === "running" && facts.abilities?.includes("steer");
  return DELIVERIES.filter((delivery) => ({ steer: steers, queue: true, interrupt: isInTurn })[delivery]);
}

/** A script's terminal is its user's shell, and a panel's process is its editor's. */
const isAgentsTerminal = ({ terminal, resumeCommand, surface, mayBeCovered }: Session["facts"]) =>
  !!terminal?.process && !!resumeCommand && !surface && !mayBeCovered;

const awaitsSubagents = ({ subagentsAtWork, shown }: Session) => subagentsAtWork && shown?.reason === "finished";

function reasonOf(session: Session, { stale, reason }: NonNullable<Session["shown"]>): string {
  if (stale) return "silent";
  return awaitsSubagents(session) ? "ready" : reason;
}

/** Work that the agent begins by itself leaves the last reply as unseen as it was. */
function hasUnseenEnd(session: Session): boolean {
  const { shown, turn, earlier } = session;
  if (shown?.state === "running") return !shown.stale && !!tickAfter(session)?.unseen;
  const hasUnreadBefore = !!earlier?.length && !!turn?.end && !turn.end.viewed;
  return shown?.state === "idle" && !awaitsSubagents(session) && (isUnseen(turn?.end) || hasUnreadBefore);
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

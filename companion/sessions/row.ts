import type { Row } from "../../shared/protocol";
import { folderName } from "../../shared/text";
import { resumeCommandOf } from "./resume";
import { dialogsOf, isUnseen, type Session } from "./session";

const TERMINAL_NOTES = { none: "no terminal", unsure: "terminal unknown" };

/** A session as clients see it. Undefined until it has been settled once. */
export function toRow(session: Session): Row | undefined {
  const row = toAgentsRow(session);
  const { awaited } = session.facts;
  if (!row || !awaited) return row;
  const note = `it may be ${awaited.hasPrompt ? "" : "ready for a first prompt, or "}asking you to trust the folder or to sign in`;
  return { ...row, agent: awaited.agent, state: "stale", reason: "unreported", note };
}

function toAgentsRow(session: Session): Row | undefined {
  const { id, facts, shown, turn, witness, mutedAt } = session;
  if (!shown) return undefined;
  const idle = shown.state === "idle";
  const end = idle ? turn?.end : undefined;
  const isSuspended = shown.reason === "suspended";
  const missing = facts.terminal?.missing;
  const route = shown.stale || isSuspended ? "closed" : (session.route ?? "closed");
  return {
    id,
    agent: facts.agent,
    agentSessionId: facts.agentSessionId,
    abilities: facts.abilities ?? [],
    state: shown.stale ? "stale" : shown.state,
    reason: shown.stale ? "silent" : shown.reason,
    since: shown.stale ? session.heardAt : shown.since,
    unseen: isUnseen(end),
    quiet: end?.isQuiet,
    muted: mutedAt !== undefined,
    title: facts.title ?? folderName(facts.cwd) ?? facts.agent,
    cwd: facts.cwd,
    ...facts.checkout,
    requests: dialogsOf(session).map(({ id, kind, summary = "", offer }) => ({
      id,
      kind,
      summary,
      answerable: !!offer,
    })),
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

function noteOf({ shown, turn, witness }: Session): string | undefined {
  if (shown?.stale) return shown.state === "idle" ? "it reports nothing of what it is doing" : `was ${shown.state}`;
  if (shown?.state !== "idle") return undefined;
  if (shown.reason === "suspended") return "type fg in its terminal to go on";
  return turn?.end?.scheduledWork ?? (witness?.state === "idle" ? witness.note : turn?.end?.note);
}

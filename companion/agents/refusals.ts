import { BeckonError } from "../../shared/errors";

/** Why an agent took no reply or interrupt. Code inside an agent sends only the name, so these are always Beckon's words. */
const REFUSALS = {
  absent: "The agent is no longer connected to Beckon.",
  late: "The agent was not responding.",
  "moved-on": "Its terminal has moved on to another conversation.",
  busy: "The agent is busy, or has a dialog or a menu open.",
  "no-turn": "The agent has no turn of its own to stop.",
  stopped: "The turn was interrupted first.",
  "held-up": "One of your prompt hooks held the reply up, so it was dropped.",
  declined: "The agent declined the message, as it does after Esc or when one of your hooks blocks a prompt.",
  command: "The agent takes a slash command only from its own terminal.",
  "unknown-mode": "Beckon cannot tell for sure which mode its terminal shows.",
  failed: "The agent could not do that.",
};
export type Refusal = keyof typeof REFUSALS;

export const NOT_SHOWN =
  "No terminal is known to show that conversation, so its next dialog might have nowhere to open.";

export const isRefusal = (name: string): name is Refusal => Object.hasOwn(REFUSALS, name);

export const refused = (why: Refusal) =>
  new BeckonError("refused", REFUSALS[why], "Jump to the session instead.", { cause: why });

export const wasRefusedAs = (why: Refusal, error: unknown): boolean => error instanceof Error && error.cause === why;

export const unconfirmed = () =>
  new BeckonError("unconfirmed", "The agent did not confirm it.", "Look at the session before you try again.");

export const terminalWasFirst = (how: "approved" | "answered") =>
  new BeckonError(
    "too-late",
    `Too late: it was ${how} in its terminal first, so your answer did nothing.`,
    how === "approved" ? "Interrupt the session if that must not go on." : { action: { name: "list-sessions" } },
  );

/** An approval leaves no record until its tool ends, so this is all that shows of one that came first. */
export const denialNotTaken = () =>
  new BeckonError(
    "unconfirmed",
    "The agent has not taken the denial. Most likely it was approved in its terminal first.",
    "Look at the session, and interrupt it if that must not go on.",
  );

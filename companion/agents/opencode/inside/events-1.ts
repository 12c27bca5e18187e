// The events that OpenCode 1's server gives its plugins, and what each means.
import type { Decision, Figures } from "../reports";
import type { Tokens } from "./figures";
import type { Facts, Tracker } from "./tracker";

type Part = { sessionID: string } & (
  | { type: "text" | "reasoning"; text: string; time?: { end?: number } }
  | {
      type: "tool";
      callID: string;
      tool: string;
      state: { status: string; input: unknown; metadata?: { exit?: number } };
    }
);
export interface Reply {
  role: "assistant";
  sessionID: string;
  agent: string;
  providerID: string;
  modelID: string;
  tokens: Tokens;
  time: { completed?: number };
  /** It sums the conversation up for a compaction, in a mode of its own. */
  summary?: boolean;
}
type Retry = { type: "retry"; message?: string; next?: number };
type Asking = { sessionID: string; id: string };
type Replying = { sessionID: string; requestID: string; reply?: Decision };

interface Events {
  "session.created": { info: Facts & { id: string } };
  "session.updated": { info: Facts & { id: string } };
  "session.deleted": { info: { id: string } };
  "session.status": { sessionID: string; status: { type: "busy" | "idle" } | Retry };
  "session.error": { sessionID?: string; error?: { name: string; data?: { message?: string } } };
  "message.updated": { info: Reply | { role: "user" } };
  "message.part.updated": { part: Part };
  "permission.asked": Asking & { permission: string; patterns: string[]; always: string[]; metadata: unknown };
  "permission.replied": Replying;
  "question.asked": Asking & { questions: unknown };
  "question.replied": Replying;
  "question.rejected": Replying;
}
export type HostEvent = { [Type in keyof Events]: { type: Type; properties: Events[Type] } }[keyof Events];

/** Returns the function that takes each event. `folder` is the server's own, and `measure` gives the figures after a reply. */
export function followEvents(tracker: Tracker, folder: string, measure?: (reply: Reply) => Promise<Figures>) {
  const sessionOf = (id: string) => tracker.sessions.get(id) ?? tracker.describe(id, { directory: folder });

  function hearStatus({ sessionID, status }: Events["session.status"]) {
    const session = sessionOf(sessionID);
    if (status.type === "retry") tracker.noteRetry(session, { reason: status.message, nextAt: status.next });
    else if (status.type === "idle") tracker.stop(session);
    else tracker.work(session);
  }

  async function hearReply(reply: Reply) {
    const session = sessionOf(reply.sessionID);
    tracker.noteFigures(session, { model: reply.modelID, mode: reply.agent });
    if (measure && reply.time.completed && reply.tokens.output) tracker.noteFigures(session, await measure(reply));
  }

  function hearPart(part: Part) {
    // A prompt's text has no time.
    const isFromModel = part.type === "tool" || !!part.time;
    if (isFromModel) tracker.noteRetry(sessionOf(part.sessionID));
    if (part.type === "text" && part.time?.end) sessionOf(part.sessionID).lastReply = part.text;
    if (part.type !== "tool" || part.state.status === "pending") return;
    const { sessionID, callID, tool, state } = part;
    if (state.status === "running") tracker.startCall(sessionOf(sessionID), callID, tool, state.input);
    else tracker.endCall(sessionOf(sessionID), callID, state.status === "completed" && !state.metadata?.exit);
  }

  function hearError({ sessionID, error }: Events["session.error"]) {
    if (!sessionID) return;
    const isAborted = error?.name === "MessageAbortedError";
    sessionOf(sessionID).ending = isAborted
      ? { reason: "interrupted" }
      : { reason: "failed", reply: error?.data?.message };
  }

  /** A refusal ends the turn with no error, unless it has a message, and then the session says that it is busy. */
  function hearRefusal({ sessionID, requestID }: Replying) {
    sessionOf(sessionID).ending = { reason: "interrupted" };
    tracker.close(requestID);
  }

  return ({ type, properties }: HostEvent): void => {
    switch (type) {
      case "session.created":
      case "session.updated": {
        const { id, parentID, title, directory = folder } = properties.info;
        tracker.describe(id, { parentID, title, directory });
        return;
      }
      case "session.deleted":
        return tracker.remove(sessionOf(properties.info.id));
      case "session.status":
        return hearStatus(properties);
      case "session.error":
        return hearError(properties);
      case "message.updated":
        if (properties.info.role === "assistant" && !properties.info.summary)
          hearReply(properties.info).catch(() => {});
        return;
      case "message.part.updated":
        return hearPart(properties.part);
      case "permission.asked": {
        const { sessionID, id, permission: name, patterns, always, metadata } = properties;
        return tracker.open(sessionOf(sessionID), {
          id,
          permission: { name, patterns, always, isRuleSaved: false, metadata },
        });
      }
      case "question.asked":
        return tracker.open(sessionOf(properties.sessionID), { id: properties.id, questions: properties.questions });
      case "permission.replied":
      case "question.replied":
        if (properties.reply === "reject") return hearRefusal(properties);
        return tracker.close(properties.requestID, properties.reply);
      case "question.rejected":
        return hearRefusal(properties);
    }
  };
}

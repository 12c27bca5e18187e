import { shellCommand } from "../../../shared/text";
import type { Facts, Testimony } from "../../sessions/evidence";
import type { AgentEvent, Track, View } from "../events";
import { closed, opened, toTitle } from "../kit/claims";
import { toolFrom, type ToolKinds } from "../kit/tools";
import type { Follower } from "../observer";
import { describeRequest } from "./describe";
import type { Asked, Report, ToolCall } from "./reports";
import type { Place, Served } from "./viewers";

/** The tools of both versions. */
const TOOLS: ToolKinds = {
  execute: ["bash", "shell"],
  edit: ["edit", "write", "patch", "apply_patch"],
  read: ["read"],
};

export interface Signal {
  report: Report;
  /** Other programs can connect to the server. Otherwise only its own terminal can show the conversation. */
  isShared: boolean;
  /** Where the conversation starts. placement.ts follows it from there. */
  place: Place;
}

export interface Conversation extends Follower<Signal | undefined> {
  /** Known from the first report. */
  server?: { listener: string; isShared: boolean };
  /** The open requests, by id. */
  asked: Map<string, Asked>;
  /** Since when no terminal has had it. */
  orphanedAt?: number;
  /** A terminal had it when its last turn ended. */
  endedInTerminal?: boolean;
}

export type OpenCodeTrack = Track<Conversation>;

export const servedIn = (track: OpenCodeTrack): Served => ({
  conversation: track.conversation,
  only: track.follower.server?.isShared === false ? track.pid : undefined,
  current: track.view().facts.terminal?.process?.pid,
});

/** The plugin's reports cover every change of state, so each is a status too. */
export function followConversation(): Conversation {
  const conversation: Conversation = { asked: new Map(), hear };

  function hear(signal: Signal | undefined, view: View): AgentEvent[] {
    if (!signal) return [];
    const { report, isShared, place } = signal;
    const { listener, isBusy, requests, event } = report;
    if (event?.type === "leaving") return [{ type: "seen", facts: { isLeaving: true } }];

    conversation.server = { listener, isShared };
    const isOpen = (key: string) => requests.some(({ id }) => id === key);
    if (event?.type === "request-opened") conversation.asked.set(event.request.id, event.request);
    for (const key of conversation.asked.keys()) if (!isOpen(key)) conversation.asked.delete(key);

    const start: AgentEvent[] = view.isInTurn ? [] : [{ type: "turn-started", byUser: true }];
    const work: AgentEvent = report.retry ? { type: "retrying", ...report.retry } : { type: "activity" };
    return [
      { type: "seen", facts: { ...factsIn(report), ...(!view.isListed && place) } },
      { type: "noted", notes: { ...report.figures } },
      ...(isBusy ? [...start, work] : []),
      ...closed(view, ({ key }) => !isOpen(key)),
      ...newsIn(report, view),
      { type: "status", testimony: testimonyOf(report) },
    ];
  }

  return conversation;
}

function factsIn({ conversation, title, cwd, serverUrl, isBusy }: Report): Partial<Facts> {
  // A turn that is under way can be seen only through its own server.
  const attach = serverUrl && isBusy ? ["attach", serverUrl, ...(cwd ? ["--dir", cwd] : [])] : [];
  return {
    title: title?.startsWith("New session - ") ? undefined : toTitle(title),
    cwd,
    resumeCommand: shellCommand("opencode", ...attach, "--session", conversation),
    resumeFolder: cwd,
  };
}

function newsIn({ event, requests }: Report, view: View): AgentEvent[] {
  switch (event?.type) {
    // A report that is cut short loses its event, but still lists the open requests. A later list closes them.
    case undefined:
      return requests
        .filter(({ id }) => !view.requests.some(({ key }) => key === id))
        .map(({ id, kind }) => opened(id, describeRequest({ id }, kind), { outlivesTurn: true }));
    case "turn-ended":
      return [
        view.isInTurn
          ? { type: "turn-ended", ...event.ending }
          : { type: "noted", notes: { reply: event.ending.reply } },
      ];
    case "request-opened": {
      const { id, outlivesTurn = false } = event.request;
      const kind = requests.find((open) => open.id === id)?.kind;
      // With --auto, the terminal allows each permission that its server asks for.
      return [opened(id, describeRequest(event.request, kind), { outlivesTurn, mayApproveItself: true })];
    }
    case "tool-started":
      return [{ ...event, tool: toTool(event.tool) }];
    case "tool-ended":
      return [event];
    default:
      return [];
  }
}

function toTool({ name, input, patched, todos }: ToolCall) {
  const tool = toolFrom(TOOLS, name, { ...input, todos });
  return { ...tool, files: [...tool.files, ...patched] };
}

function testimonyOf({ requests: [first], isBusy }: Report): Testimony {
  if (first) return { state: "waiting", reason: first.kind, undated: true };
  return { state: isBusy ? "running" : "idle", undated: true };
}

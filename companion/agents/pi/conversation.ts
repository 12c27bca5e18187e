import { shellCommand } from "../../../shared/text";
import type { Facts, Testimony } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { closed, opened, toTitle } from "../kit/claims";
import { causeOf, describeMessage, describeTool, SHELL, type Description } from "../kit/describe";
import { toolFrom, type ToolKinds } from "../kit/tools";
import type { Follower, Hook } from "../observer";
import type { Report } from "./report";

const TOOLS: ToolKinds = { execute: ["bash"], edit: ["edit", "write"], read: ["read"] };

export type Signal = Report & Pick<Hook, "env">;

/** The extension reports every change of state, so each report is a status too. */
export class Conversation implements Follower<Signal> {
  latest?: Pick<Report, "listener" | "dialog">;

  hear(signal: Signal, view: View): AgentEvent[] {
    const { listener, dialog, started, ended, notes } = signal;
    this.latest = { listener, dialog };
    const wait = dialog?.isWait ? dialog : undefined;
    const request = wait && describeDialog(wait.title, started);
    const events: (AgentEvent | undefined)[] = [
      { type: "seen", facts: factsIn(signal) },
      { type: "noted", notes },
      ...closed(view, ({ key }) => key !== wait?.id),
      ...turnEventsIn(signal, view),
      started && { type: "tool-started", call: started.call, tool: toolFrom(TOOLS, started.name, started.input) },
      ended && { type: "tool-ended", ...ended },
      request && opened(wait.id, request),
      { type: "status", testimony: { ...testimonyOf(signal, request), undated: true } },
    ];
    return events.filter((event) => event !== undefined);
  }
}

const factsIn = ({ conversation, pid, env, cwd, transcript, title, isEmpty }: Signal): Partial<Facts> => ({
  terminal: { process: { pid }, env },
  title: toTitle(title),
  cwd,
  transcript,
  startedEmpty: isEmpty || undefined,
  // With --no-session, there is no record to go back to.
  resumeCommand: transcript && shellCommand("pi", "--session", conversation),
  resumeFolder: cwd,
});

function turnEventsIn({ turn, prompt, reply }: Report, view: View): AgentEvent[] {
  if (!turn) return [];
  const { id, end } = turn;
  // The API's response follows its status.
  const error = turn.error && causeOf(turn.error.replace(/^\d+:? (?={)/, ""));
  const isNew = !view.knownTurns.includes(id);
  if (end) return isNew || view.isInTurn ? [{ type: "turn-ended", turn: id, reason: end, reply: error ?? reply }] : [];
  if (isNew || prompt !== undefined) return [{ type: "turn-started", turn: id, byUser: prompt !== undefined, prompt }];
  return [error ? { type: "retrying", reason: error } : { type: "activity", turn: id }];
}

/** Pi asks for no permission itself. Its own tools ask nothing, so a dialog during one is an extension's check of it. */
function describeDialog(title = "An extension is asking", call: Report["started"]): Description {
  const question = describeMessage("question", title);
  if (!call || toolFrom(TOOLS, call.name, call.input).kind === "other") return question;
  const permission = describeTool(call.name, call.input, SHELL);
  return { ...permission, parts: [...question.parts, ...permission.parts] };
}

function testimonyOf({ turn, isCompacting, dialog }: Report, request?: Description): Testimony {
  if (request) return { state: "waiting", reason: request.kind };
  if (isCompacting || (turn && !turn.end)) return { state: "running" };
  return { state: "idle", note: dialog && "a menu is open" };
}

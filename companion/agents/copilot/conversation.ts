import type { RequestKind } from "../../../shared/protocol";
import { shellCommand } from "../../../shared/text";
import type { Facts, IdleReason } from "../../sessions/evidence";
import type { AgentEvent, Restored, View } from "../events";
import { closed, opened, toTitle } from "../kit/claims";
import { causeOf, describeMessage, type Description } from "../kit/describe";
import { blindSpot, isFromScreen } from "../kit/screen-dialogs";
import { toTodos } from "../kit/todos";
import { trackDialogs } from "./dialogs";
import { repliesIn } from "./extensions";
import { logOf, type Status } from "./files";
import { figuresIn, isPrompt, type Entry } from "./log";
import { isTyped, promptOf, type Signal } from "./payload";
import type { Report } from "./reports";
import { LOG_LAG_MS, trackRounds } from "./rounds";
import { toolEventsOf, trackWork } from "./work";

const STATUS = "open sessions file";
/** The key of a request that only a notification tells of. */
const NOTIFIED = "notified";
const NOTIFIED_KINDS = new Map<string | undefined, RequestKind>([
  ["permission_prompt", "permission"],
  ["elicitation_dialog", "question"],
]);
const MAY_BE_ASKING = "an MCP server may be asking you something";

interface Turn {
  id?: string;
  startedAt: number;
  /** The log has had this turn's prompt, so the next prompt in it starts another turn. */
  isLogged?: boolean;
  reply?: string;
  /** When and why the main agent stopped. */
  stop?: { at: number; reason: IdleReason };
  isOver?: boolean;
}

interface News {
  entries: Entry[];
  wasRewound: boolean;
  status?: Status;
  /** Of the extensions that are connected. */
  reports: Report[];
}

export interface Conversation {
  hear(signal: Signal, view: View, at: number): AgentEvent[];
  read(news: News, view: View, now: number): AgentEvent[];
  /** The time in the hook that started the latest turn. */
  turnId(): string | undefined;
  /** Only an extension hears of an MCP server's form. */
  mayHaveUnseenForm(): boolean;
  stop(): void;
}

/**
 * Turns one conversation's hooks, log and status into events.
 * The log is written up to half a second late, so all three are put in order by the times that Copilot CLI gives them.
 */
export function follow(restored: Restored | undefined, onStop: (conversation: Conversation) => void): Conversation {
  const work = trackWork();
  const rounds = trackRounds();
  const told = trackDialogs();
  let replies: Report | undefined;
  let turn = turnOf(restored);
  let hasLog = false;
  /** A dialog that a notification has told of, and the log has yet to. */
  let notified: { at: number; description: Description } | undefined;
  /** When a hook or the log last showed that a dialog was over. */
  let answeredAt = 0;

  const openDialogs = () => told.merge(work.dialogs());

  function start(at: number, byUser: boolean, prompt?: string): AgentEvent[] {
    turn = { id: `${at}`, startedAt: at };
    work.clearMain(at);
    return [{ type: "turn-started", turn: turn.id, byUser, prompt, at }];
  }

  function stop(at: number, reason: IdleReason, reply = turn.reply) {
    if (turn.stop || at < turn.startedAt) return;
    turn = { ...turn, stop: { at, reason }, reply };
  }

  /** The turn goes on while a subagent works in the background, since its result is handed to the main agent. */
  function endIfOver(now: number, status?: Status): AgentEvent[] {
    const { stop, reply, isOver } = turn;
    if (stop) work.clearMain(stop.at);
    if (!stop || isOver) return [];
    const mayGoOn = hasLog && stop.reason === "finished";
    const awaitsReply = reply === undefined && now < stop.at + LOG_LAG_MS;
    const at = mayGoOn ? rounds.endOfTask(stop.at, status, now) : stop.at;
    if (at === undefined || (mayGoOn && (awaitsReply || work.hasSubagent()))) return [];
    turn.isOver = true;
    return [{ type: "turn-ended", reason: stop.reason, reply, at }];
  }

  function interpret(payload: Signal, heardAt: number): AgentEvent[] {
    const at = Math.min(payload.timestamp ?? heardAt, heardAt);
    switch (payload.event) {
      case "sessionStart":
        work.clear(at);
        // This hook comes with the first prompt, whose own hook may be heard before it or after.
        if (turn.id) return [];
        turn = restingSince(at);
        return payload.initialPrompt ? start(at, true) : [];
      case "userPromptSubmitted": {
        if (at < turn.startedAt || turn.id === `${at}`) return [];
        // Only the log can tell whether the user typed a prompt that comes before the last stop has stood.
        const isNextRound = turn.stop && !turn.isOver;
        return start(at, !isNextRound && isTyped(payload), promptOf(payload));
      }
      case "errorOccurred":
        if (payload.errorContext !== "model_call") return [];
        return [{ type: "retrying", reason: causeOf(payload.error?.message) || undefined, at }];
      case "notification": {
        const kind = NOTIFIED_KINDS.get(payload.notification_type);
        if (!kind) return [];
        notified = { at, description: describeMessage(kind, payload.message) };
        return [{ type: "activity", at }];
      }
      case "postToolUse":
        answeredAt = Math.max(answeredAt, at);
        return [{ type: "activity", at }];
      case "agentStop":
        answeredAt = Math.max(answeredAt, at);
        stop(at, "finished");
        return endIfOver(heardAt);
      case "sessionEnd":
        return [];
    }
  }

  function hearEntry(entry: Entry): AgentEvent[] {
    const { type, timestamp: at, agentId, data } = entry;
    hasLog = true;
    work.hear(entry);
    rounds.hear(entry);
    if (type === "permission.completed" || type === "abort") answeredAt = Math.max(answeredAt, at);
    if (at < turn.startedAt) return [];
    if (agentId) return toolEventsOf(entry);
    const isAfterStop = !!turn.stop && at > turn.stop.at;
    if (isPrompt(entry) && !rounds.isObjection(entry) && (isAfterStop || !turn.stop)) {
      const isNew = isAfterStop || turn.isLogged || !turn.id;
      if (isNew) start(at, true);
      turn.isLogged = true;
      return [{ type: "turn-started", turn: turn.id, byUser: true, prompt: data.content, at }];
    }
    // As in autopilot, or when another hook overrules the stop.
    if (type === "assistant.turn_start" && isAfterStop) return start(at, false);
    if (type === "assistant.message" && turn.stop?.reason !== "failed") {
      turn.reply = data.toolRequests ? undefined : data.content;
      return [{ type: "activity", at }];
    }
    if (type === "session.task_complete") turn.reply = data.summary;
    if (type === "hook.start") stop(at, "finished");
    // Esc on a dialog is logged before the abort that it causes, and the two lines may be read apart.
    if (type === "abort" || data.result?.kind === "cancelled") stop(at, "interrupted");
    if (type === "session.error") stop(at, "failed", data.message);
    return toolEventsOf(entry);
  }

  /** Opens and closes requests until the session has those that the log and the extensions have. */
  function dialogEvents(view: View): AgentEvent[] {
    const dialogs = openDialogs();
    // A request from the state file has no text, and is opened again to get it back.
    const news = dialogs.filter(({ key }) => !view.requests.some((open) => open.key === key && open.parts));
    const isGone = ({ key, at }: { key: string; at: number }) =>
      key === NOTIFIED
        ? news.length || at <= answeredAt
        : hasLog && !isFromScreen({ key }) && !dialogs.some((each) => each.key === key);
    return [
      ...news.map(({ key, dialog, outlivesTurn }) =>
        opened(key, dialog, { unwitnessed: true, announcesEnd: true, outlivesTurn }),
      ),
      ...told.offers(
        view,
        news.map(({ key }) => key),
      ),
      ...closed(view, isGone),
    ];
  }

  /** A notification stands in where there is no log, or its line is too long to read: an edit's has the whole file. */
  function unloggedDialog(now: number): AgentEvent[] {
    if (!notified || (hasLog && now < notified.at + LOG_LAG_MS)) return [];
    const { at, description } = notified;
    notified = undefined;
    if (openDialogs().length || at <= answeredAt) return [];
    return [
      {
        ...opened(NOTIFIED, description, { unwitnessed: hasLog, announcesEnd: hasLog }),
        source: "notification hook",
        at,
      },
    ];
  }

  /** `working` can be left over, so it only vouches for a long tool or subagent that the log tells of. */
  function statusEvent(status: Status | undefined): AgentEvent {
    const report = { type: "status", source: STATUS } as const;
    if (status?.working && !turn.isOver && !work.isEmpty() && !work.isCallingServer())
      return { ...report, testimony: { state: "running" }, at: Math.max(status.refreshedAt, turn.startedAt) };
    const isEnding = turn.stop && !turn.isOver;
    return status?.working === false && !isEnding
      ? { ...report, testimony: { state: "idle" }, at: status.refreshedAt }
      : report;
  }

  const conversation: Conversation = {
    hear(signal, _, at) {
      const { sessionId, folder, cwd, event, source } = signal;
      const startedEmpty = event === "sessionStart" ? source === "new" : undefined;
      return [{ type: "seen", facts: { ...factsOf(sessionId, folder, cwd), startedEmpty } }, ...interpret(signal, at)];
    },

    read({ entries, wasRewound, status, reports }, view, now) {
      const todos = repliesIn(reports) === replies ? undefined : toTodos(repliesIn(reports)?.todos);
      replies = repliesIn(reports);
      if (told.hear(reports, now)) answeredAt = now;
      const title = view.facts.title ?? toTitle(entries.find(isPrompt)?.data.content);
      const turns = entries.flatMap(hearEntry);
      if (wasRewound) stop(now, "interrupted");
      if (status?.working === false) {
        work.clear(status.refreshedAt);
        // The hook that ends the turn was lost, as while no companion ran.
        if (turn.reply && status.refreshedAt > turn.startedAt) stop(status.refreshedAt, "finished");
      }
      const ending = endIfOver(now, status);
      const { reply, isOver } = turn;
      const lateReply: AgentEvent[] = entries.length && isOver ? [{ type: "noted", notes: { reply } }] : [];
      return [
        { type: "seen", facts: { title } },
        ...turns,
        ...entries.flatMap(figuresIn),
        ...(todos ? [{ type: "todos", todos } as const] : []),
        ...ending,
        ...dialogEvents(view),
        ...lateReply,
        ...unloggedDialog(now),
        statusEvent(status),
        ...(entries.length && work.isCallingServer() ? [blindSpot(now, MAY_BE_ASKING)] : []),
      ];
    },

    turnId: () => turn.id,
    mayHaveUnseenForm: () => !replies && work.isCallingServer(),
    stop: () => onStop(conversation),
  };
  return conversation;
}

export const factsOf = (session: string, folder: string, cwd?: string): Partial<Facts> => ({
  cwd,
  transcript: logOf(folder, session),
  resumeCommand: shellCommand("copilot", `--resume=${session}`),
  resumeFolder: cwd,
});

const restingSince = (at: number): Turn => ({ startedAt: at, stop: { at, reason: "ready" }, isOver: true });

/** Where a session from the state file had got to. What its log has before that is history. */
function turnOf(stored?: Restored): Turn {
  if (!stored) return { startedAt: 0 };
  if (!stored.turn) return restingSince(stored.heardAt);
  const { id, startedAt, end } = stored.turn;
  return { id, startedAt, stop: end && { at: end.at, reason: end.reason }, isOver: !!end };
}

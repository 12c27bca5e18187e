import { join } from "node:path";
import QuickLRU from "quick-lru";
import { shellCommand } from "../../../shared/text";
import type { Facts } from "../../sessions/evidence";
import type { AgentEvent, View } from "../events";
import { trackCalls } from "../kit/calls";
import { closed, toTitle } from "../kit/claims";
import type { Host, Origin } from "../observer";
import { interpret, isTyped } from "./events";
import { figuresIn, limitsIn } from "./figures";
import { defaultFolder } from "./install";
import { listenerOf } from "./listener";
import type { Memory } from "./memory";
import { CARD, closeNotified } from "./notifications";
import { pidOf, type EventSignal, type Signal } from "./payload";
import { isHeadless, PID_FILE, type PidFile } from "./pid-file";
import { surfaceOf } from "./surfaces";
import { changesTaskList, readTaskList } from "./task-list";
import { trackTeam } from "./team";
import { teammatesOf } from "./team-file";
import { stableInput } from "./tools";
import { endsAtRest, exchangeIn, findTranscript } from "./transcript";

const PROMPT_HOOK_LAG_MS = 1000;
/** How long after its start a session may have neither a status nor a hook. */
const START_MS = 5000;
const KEPT_DIALOG_ENDS = 64;

export interface Conversation {
  memory: Memory;
  hear(signal: Signal, view: View, at: number): AgentEvent[];
  hearFile(file: PidFile, view: View, now: number): AgentEvent[];
  /** Claude Code deletes its pid file as it exits. A killed one leaves the file behind. */
  loseFile(view: View, isDeleted: boolean): AgentEvent[];
  stop(): void;
}

/** Turns one conversation's hooks and pid file into events. */
export function follow(origin: Origin<Conversation>, host: Host<Conversation>): Conversation {
  const { conversation, restored, previous } = origin;
  const memory: Memory = {
    calls: trackCalls(stableInput),
    team: previous?.memory.team ?? trackTeam(),
    dialogEnds: new QuickLRU({ maxSize: KEPT_DIALOG_ENDS }),
    hadSeveralDialogs: (restored?.requests.length ?? 0) > 1,
  };
  const { team } = memory;
  let firstPrompt: string | undefined;
  /** The main agent's current folder, which may differ from the one that it started in. */
  let cwd: string | undefined;
  let projectDir: string | undefined;
  let configDir: string | undefined;
  let taskList = conversation;
  /** A hook or a status has told what it is doing. */
  let isTold = !!restored;
  let hasHadFile = false;

  function seen(more: Partial<Facts>): AgentEvent {
    const { file } = memory;
    const name = toTitle(file?.name);
    const facts = {
      title: file?.nameSource === "derived" ? (firstPrompt ?? name) : (name ?? firstPrompt),
      cwd: cwd ?? file?.cwd,
      resumeCommand: resumeCommand(conversation, file, file?.configDir ?? configDir),
      resumeFolder: isJob(file) ? undefined : (file?.cwd ?? projectDir ?? cwd),
      announcesExit: true,
      surface: surfaceOf(file?.entrypoint),
    };
    return { type: "seen", facts: { ...facts, ...more } };
  }

  /** A lead's pid file says `busy` for as long as a teammate has a pane, so other files must tell who is at work. */
  function findTeam({ pid, status, configDir = defaultFolder() }: PidFile, view: View): AgentEvent[] {
    const teammates = status === "busy" && !team.exists() ? teammatesOf(host, configDir, pid) : [];
    if (!teammates.length) return [];
    const transcript = findTranscript([configDir], conversation);
    const isLeadAtRest = !!view.turn?.end || endsAtRest(transcript);
    team.restore(teammates, isLeadAtRest);
    const wasAtWork = view.shown && view.shown.state !== "idle";
    if (!wasAtWork || !isLeadAtRest || team.isAtWork()) return [];
    return [{ type: "turn-ended", reason: "finished", reply: exchangeIn(transcript).reply, source: "team file" }];
  }

  const readTodos = () => readTaskList(host, memory.file?.configDir ?? configDir ?? defaultFolder(), taskList);

  /** A conversation that is resumed, or found after a restart, may have an unfinished list. */
  function findTodos(): AgentEvent[] {
    const todos = readTodos();
    return todos.some(({ status }) => status !== "completed") ? [{ type: "todos", todos }] : [];
  }

  function hearFile(file: PidFile, view: View, now: number): AgentEvent[] {
    const last = memory.file;
    memory.file = file;
    const found = hasHadFile ? [] : [...findTeam(file, view), ...findTodos()];
    hasHadFile = true;
    const at = file.statusUpdatedAt ?? file.updatedAt ?? now;
    const hasNewStatus = file.statusUpdatedAt !== last?.statusUpdatedAt || file.status !== last?.status;
    if (hasNewStatus && view.status?.state === "waiting" && !view.requests.length) memory.bareWaitEndedAt = now;
    const testimony = team.testify(file);
    isTold ||= !!testimony;
    const overdueFrom = isTold ? undefined : (file.startedAt ?? now) + START_MS;
    const hasMovedOn = last
      ? last.status !== file.status || last.waitingFor !== file.waitingFor
      : at > (restored?.savedAt ?? Infinity);
    const news: AgentEvent[] = [...closeNotified(view, file, hasMovedOn), { type: "status", testimony, overdueFrom }];
    const promptedAt = file.promptedAt === last?.promptedAt ? undefined : file.promptedAt;
    return [seen({ promptedAt }), ...found, ...news.map((event) => ({ ...event, source: PID_FILE, at }))];
  }

  /** Beckon's own hooks are in a plugin, and not in this file. */
  function hasApprover(): boolean {
    const settings = host.files.read(join(configDir ?? defaultFolder(), "settings.json"));
    return !!settings?.includes('"PermissionRequest"');
  }

  function hearEvent(signal: EventSignal, view: View, at: number): AgentEvent[] {
    const { event, payload, env, file } = signal;
    if (!payload.agent_id) cwd = payload.cwd ?? cwd;
    if (event === "UserPromptSubmit" && isTyped(payload)) firstPrompt ??= toTitle(payload.prompt);
    projectDir = env.CLAUDE_PROJECT_DIR ?? projectDir;
    configDir = env.CLAUDE_CONFIG_DIR ?? configDir;
    taskList = env.CLAUDE_CODE_TASK_LIST_ID ?? taskList;

    const fromFile = file && !memory.file ? hearFile(file, view, at) : [];
    const wasTold = isTold;
    isTold = true;
    const teamBefore = file && team.behindBusy(file);
    const happenedAt = event === "UserPromptSubmit" ? dateOfPrompt(file, view, at) : at;
    const hasMod = host.orders.isListening(listenerOf(origin));
    const events = interpret(event, payload, { memory, view, at, late: signal.late, hasMod, hasApprover });
    // The hook may have changed what a team's status means, or be the first word of a session that has no status.
    const hasNewStatus = file && (!wasTold || team.behindBusy(file) !== teamBefore);
    const status: AgentEvent[] = hasNewStatus ? [{ type: "status", testimony: team.testify(file) }] : [];
    const todos: AgentEvent[] = changesTaskList(signal) ? [{ type: "todos", todos: readTodos() }] : [];
    const dated = events.map((each) => ({ ...each, at: happenedAt }));
    return [seen(factsIn(signal)), ...fromFile, ...dated, ...status, ...todos];
  }

  return {
    memory,
    // After /clear or /resume the mod must ask again, under the new conversation's id.
    stop: () => host.orders.expectNewName(listenerOf(origin)),
    hearFile,
    hear(signal, view, at) {
      if (signal.event === "Guard") return [];
      if (signal.event !== "Measure") return [...hearEvent(signal, view, at), ...figuresIn(signal.payload)];
      host.noteLimits(conversation, memory.file?.configDir ?? configDir, limitsIn(signal.payload));
      const isBlurred = signal.payload.focus === "blurred" || undefined;
      return [...figuresIn(signal.payload), { type: "noted", notes: { isBlurred } }];
    },
    loseFile(view, isDeleted) {
      memory.file = undefined;
      const cards = closed(view, ({ key }) => key === CARD);
      return [{ type: "status" }, ...cards, { type: "seen", facts: { isLeaving: isDeleted || undefined } }];
    },
  };
}

function factsIn({ event, payload, env }: EventSignal): Partial<Facts> {
  const pid = pidOf(env);
  // A background session has the variables of whichever terminal started it.
  const isInTerminal = env.CLAUDE_CODE_SESSION_ATTENDED !== "0" || isHeadless(env.CLAUDE_CODE_ENTRYPOINT);
  return {
    terminal: isInTerminal ? { process: pid ? { pid } : undefined, env } : undefined,
    surface: surfaceOf(env.CLAUDE_CODE_ENTRYPOINT),
    transcript: payload.agent_id ? undefined : payload.transcript_path,
    startedEmpty: event === "SessionStart" ? /^(startup|clear)$/.test(payload.source ?? "") : undefined,
    wasStopped: event === "Interrupt" ? payload.reason === "stop" : undefined,
  };
}

/** A prompt's hook can arrive after its whole turn, as when another hook blocks it. The pid file has the true time. */
function dateOfPrompt(file: PidFile | undefined, { turn }: View, heardAt: number): number {
  const promptedAt = file?.promptedAt ?? -Infinity;
  const earliest = Math.max(heardAt - PROMPT_HOOK_LAG_MS, turn?.end?.at ?? turn?.startedAt ?? 0);
  return promptedAt > earliest && promptedAt < heardAt ? promptedAt : heardAt;
}

/** A session in the background, which a terminal attaches to from any folder. */
const isJob = (file?: PidFile): file is PidFile & { jobId: string } => file?.kind === "bg" && !!file.jobId;

function resumeCommand(conversation: string, file: PidFile | undefined, configDir: string | undefined): string {
  const claude = configDir ? `CLAUDE_CONFIG_DIR=${shellCommand(configDir)} claude` : "claude";
  const args = isJob(file) ? ["attach", file.jobId] : ["--resume", conversation];
  return `${claude} ${shellCommand(...args)}`;
}

import { fieldsOf, shellCommand } from "../../../shared/text";
import type { Facts, Terminal } from "../../sessions/evidence";
import type { AgentsNotes } from "../../sessions/notes";
import type { AgentEvent, View } from "../events";
import { toTitle } from "../kit/claims";
import type { Follower, Origin } from "../observer";
import { isAsyncQuestion } from "./async-question";
import type { ThreadRecord } from "./daemon";
import { DaemonStatus } from "./daemon-status";
import type { Candidate } from "./pane-matching";
import type { Notification, Payload, Signal } from "./payload";
import { Placement } from "./placement";
import type { Program } from "./programs";
import type { Entry } from "./rollout";
import { TitleWitness, type Named } from "./title";
import { Turn } from "./turn";

/** What happened longer ago than this, when it is read from a rollout, is no news. */
export const NEWS_MS = 5000;

const APP = { id: "codex-desktop", label: "Codex app" };

/** By the originator that each gives its threads. */
const SURFACES = new Map([
  ["codex_vscode", { id: "codex-vscode", label: "editor panel" }],
  ["Codex Desktop", APP],
  ["codex_work_desktop", APP],
]);

interface Surroundings {
  usualHome: string;
  now(): number;
  kindOf(pid?: number): Program["role"] | undefined;
  /** The threads that have this id, of which each process has one. */
  threadsOf(id: string): Thread[];
  onStop(thread: Thread): void;
}

const isPrompt = (event: AgentEvent) => event.type === "turn-started" && event.byUser;
const isDeed = ({ type }: AgentEvent) => type !== "seen" && type !== "status" && type !== "noted";
const requestsIn = (events: AgentEvent[]) =>
  events.flatMap((each) => (each.type === "request-opened" ? each.request : []));

/** One conversation in one process. Its turn, its daemon's status, its placement and its title make up its row. */
export class Thread implements Follower<Signal>, Candidate {
  readonly id: string;
  readonly runner: Origin<Thread>["runner"];
  readonly turn: Turn;
  readonly placement: Placement;
  readonly daemon = new DaemonStatus();
  readonly title = new TitleWitness();

  home?: string;
  rollout?: string;
  name?: string;
  preview?: string;
  sides: Named[] = [];
  /** For a `/side` conversation, the thread whose TUI it borrows. */
  sideOf?: string;
  private cwd?: string;
  /** What started the thread, if not a TUI. A helper, such as the thread that writes a title, has no row. */
  private starter?: "app" | "helper";
  private originator = "";
  private turnLoggedAt = -Infinity;
  private readonly settings: Pick<AgentsNotes, "model" | "mode"> = {};
  private isPrompted: boolean;
  private readonly around: Surroundings;

  constructor({ conversation, restored, runner }: Origin<Thread>, around: Surroundings) {
    this.id = conversation;
    this.runner = runner;
    this.around = around;
    this.turn = new Turn(restored);
    this.placement = new Placement(restored?.facts.terminal?.process);
    this.isPrompted = !!restored;
  }

  get owner(): number | undefined {
    const { process, role } = this.runner();
    return role === "server" ? undefined : process?.pid;
  }

  /** The thread whose TUI shows this one: itself, unless it is a side conversation. */
  shownAs(): Thread {
    const parents = this.sideOf ? this.around.threadsOf(this.sideOf) : [];
    return parents.find(({ owner }) => owner === this.owner) ?? this;
  }

  needsPane = (): boolean => !this.starter && this.shownAs() === this;
  isBusy = (): boolean => this.daemon.isBusy() ?? this.turn.isOpen;
  stop = () => this.around.onStop(this);

  hear(signal: Signal, view: View, at: number): AgentEvent[] {
    this.home = signal.home;
    this.isPrompted = true;
    return this.news(signal.event === "notify" ? this.hearNotify(signal, at) : this.hearHook(signal, view, at));
  }

  hearEntry(entry: Entry, view: View, now: number): AgentEvent[] {
    const at = Math.min(entry.at, now);
    if (entry.kind === "session_meta") {
      this.cwd ??= entry.cwd;
      this.noteStarter({ ...entry, threadSource: entry.thread_source, forkedFromId: entry.forked_from_id });
    }
    if (entry.kind === "task_started") this.turnLoggedAt = at;
    const events = this.turn.read(entry, view, !!this.daemon.status);
    this.isPrompted ||= events.some(({ type }) => type === "turn-started" || type === "turn-ended");
    this.noteAsyncQuestion(events, at);
    // The TUI may have moved on since an old prompt.
    if (events.some(isPrompt) && now - at < NEWS_MS) this.placement.claim(at);
    // A turn that is dated before the word that its thread is idle would count as interrupted.
    const isOvertaken = entry.kind === "task_started" && !!view.status && this.isIdleOutdated();
    return this.news(isOvertaken ? events.map((event) => ({ ...event, at: now })) : events);
  }

  /** Each turn names its model and its mode, which hold also when the turn itself is no news. */
  noteSettings(entries: Entry[]) {
    for (const { model, collaboration_mode_kind: mode } of entries) {
      if (model) this.settings.model = model;
      if (mode) this.settings.mode = mode;
    }
  }

  /** `isNew`: the thread has just been opened, rather than found on connecting. */
  hearRecord(record: ThreadRecord & { home: string }, isNew: boolean, view: View, now: number): AgentEvent[] {
    const { status, preview } = record;
    const hasFailed = status?.type === "systemError" && this.daemon.status?.type === "active";
    this.noteStarter(record);
    this.home = record.home;
    this.name = record.name ?? this.name;
    this.cwd = record.cwd ?? this.cwd;
    this.preview ??= toTitle(preview);
    // A side conversation begins with the preview and the name of its parent.
    this.isPrompted ||= (!!preview && !this.sideOf) || status?.type === "active";

    if (isNew) this.placement.claim(now);
    if (this.isBusy()) this.placement.noteWork(now);
    this.placement.notePort(record.port);
    this.daemon.hear(status);
    if (hasFailed && !view.turn?.end) return this.news(this.turn.cut(view, undefined, "failed"));
    return this.news(status?.type === "idle" ? this.turn.offerAsyncQuestion(view) : []);
  }

  /** These events, with the thread's facts and its status as they are now. Neither witness shows the plan dialog. */
  news(events: AgentEvent[] = []): AgentEvent[] {
    const said = this.daemon.testimony() ?? this.title.testimony(this.isBusy());
    const source = this.daemon.status ? "daemon" : "terminal title";
    const testimony = said && !this.isIdleOutdated() ? { ...said, undated: true } : undefined;
    const subagents = this.daemon.status ? this.daemon.subagents.size : this.turn.subagentsAt(this.around.now());
    return [
      { type: "seen", facts: this.facts() },
      ...events,
      { type: "status", testimony, source },
      { type: "noted", notes: { ...this.settings, subagentsAtWork: subagents > 0 || undefined } },
    ];
  }

  wantsRow(view: View, events: AgentEvent[]): boolean {
    if (!this.isPrompted || this.starter === "helper") return false;
    const isAsking = [...requestsIn(events), ...view.requests].some(({ unwitnessed }) => !unwitnessed);
    if (this.isBusy() || isAsking) return true;
    const { isAbandoned } = this.shownAs().placement;
    // A thread found on connecting may be abandoned, so it gets no row before the first poll of the terminals.
    return isAbandoned === undefined ? view.isListed || !!this.starter || events.some(isDeed) : !isAbandoned;
  }

  /** A new thread is idle, and word of that can come after the hook or the rollout's line of its first prompt. */
  private isIdleOutdated(): boolean {
    const { daemon, turn } = this;
    const isLive = turn.isHooked || this.around.now() - this.turnLoggedAt < NEWS_MS;
    return daemon.status?.type === "idle" && !daemon.hasBeenActive && turn.isOpen && isLive;
  }

  private hearHook(payload: Payload, view: View, at: number): AgentEvent[] {
    const { event } = payload;
    if (!payload.agent_id) {
      this.cwd = payload.cwd ?? this.cwd;
      if (event === "UserPromptSubmit") this.preview ??= toTitle(payload.prompt);
      if (event === "UserPromptSubmit" || event === "PreToolUse") this.title.noteWork();
    }
    const events = this.turn.hear(payload, view, at, !!this.daemon.status);
    this.noteAsyncQuestion(events, at);
    if (event === "SessionStart" || events.some(isPrompt)) this.placement.claim(at);
    if (event === "SessionStart" || event === "UserPromptSubmit") this.daemon.regain();
    return events;
  }

  private hearNotify(notice: Notification, at: number): AgentEvent[] {
    this.cwd = notice.cwd ?? this.cwd;
    this.preview ??= toTitle(notice["input-messages"][0]);
    if (this.owner) this.placement.claim(at);
    return this.turn.finish(notice["turn-id"], notice["last-assistant-message"]);
  }

  private noteAsyncQuestion(events: AgentEvent[], at: number) {
    if (requestsIn(events).some(isAsyncQuestion)) this.title.noteAsyncQuestion(at);
  }

  /** The rollout and the daemon describe what started a thread in the same terms. */
  private noteStarter(record: Partial<ThreadRecord>) {
    const { source, originator = "codex-tui", ephemeral, threadSource = ephemeral ? "helper" : "user" } = record;
    const isSubagent = Object.keys(fieldsOf(source)).some((key) => /^subagent$/i.test(key));
    this.originator = originator;
    if (threadSource === "tui_side_chat") this.sideOf = record.forkedFromId;
    else if (threadSource !== "user" || isSubagent) this.starter = "helper";
    else if (source !== "exec" && !/tui|cli/.test(originator)) this.starter = "app";
  }

  private facts(): Partial<Facts> {
    const { id, home, cwd } = this;
    const label = this.name ?? this.preview;
    const codex = home && home !== this.around.usualHome ? `CODEX_HOME=${shellCommand(home)} codex` : "codex";
    return {
      process: this.daemon.standIn ?? this.runner().process,
      terminal: this.terminal(),
      // A terminal can resume a thread that an app began.
      surface: this.around.kindOf(this.owner) === "app" ? SURFACES.get(this.originator) : undefined,
      mayBeCovered: this.shownAs().placement.mayBeCovered,
      title: toTitle(this.sideOf ? `Side: ${label ?? ""}` : label),
      cwd,
      transcript: this.rollout,
      resumeCommand: `${codex} resume ${shellCommand(id)}`,
      resumeFolder: cwd,
    };
  }

  /** Undefined where the process that runs the thread also shows it, which the runtime knows. */
  private terminal(): Terminal | undefined {
    if (this.owner) return undefined;
    if (this.starter) return { env: {}, missing: "none" };
    // A process that could not be looked up may be the daemon, so the terminal that its variables name does not count.
    return this.shownAs().placement.terminal() ?? (this.runner().role ? undefined : { env: {}, missing: "unsure" });
  }
}

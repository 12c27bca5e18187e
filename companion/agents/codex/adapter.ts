import type { Claim, Evidence } from "../legacy";
import type { Hook } from "../legacy";
import { closed, toTitle } from "../kit/claims";
import type { ThreadRecord } from "./daemon";
import { ASYNC_QUESTION, cutTurn, finishTurn, interpretEntry, interpretHook, noteOrigin, type Context } from "./events";
import { interpretPane, mayShowForm } from "./forms";
import type { Event, Notification, Payload } from "./payload";
import type { Program } from "./programs";
import { type Entry } from "./rollout";
import { claim, createPaneMatcher, mayBeDisplaced, titleOf, type Tui } from "./pane-matching";
import { isBusy, type Thread } from "./thread";
import { createThreads, type Options } from "./threads";
import { activityIn } from "./title";

/** A turn that ended longer ago than this when its rollout is first read is not reported. */
const NEWS_MS = 5000;
/** How long a dialog takes to be drawn. */
const DRAW_MS = 1500;
/** The plan dialog's heading, without spaces, since a narrow pane wraps it. */
const PLAN_DIALOG = "Implementthisplan?";

const isPrompt = (claim: Claim) => claim.type === "turn-started" && claim.byUser;

/** Where a hook came from. */
export type Origin = Pick<Hook, "env" | "at"> & { home?: string; program?: Program };

/** Turns Codex's hooks, its daemon's status, its rollouts and its terminals into evidence. It does no I/O. */
export function createAdapter(options: Options) {
  const threads = createThreads(options);
  const matchPanes = createPaneMatcher();
  const { get: sessionOf } = options.sessions;
  const contextOf = (thread: Thread, at: number): Context => ({ thread, session: sessionOf(thread.row), at });
  const needsPane = ({ origin, sideOf }: Thread) => !origin && !(sideOf && threads.find(sideOf));
  const planOf = ({ row }: Thread) => sessionOf(row)?.requests.find(({ kind }) => kind === "plan");

  function enter(id: string, cwd: string | undefined, { env, at, home, program }: Origin): Thread {
    const thread = threads.enter(id, at);
    Object.assign(thread, { cwd: cwd ?? thread.cwd, home: home ?? thread.home });
    if (!program) return thread;
    const { pid, start, role } = program;
    Object.assign(thread, { process: { pid, start }, lostDaemon: undefined });
    // The daemon's variables and parents are those of whichever terminal happened to start it.
    thread.terminal = role === "daemon" ? undefined : { process: thread.process, env };
    thread.owner = role === "tui" ? pid : undefined;
    if (role === "exec" || role === "app") thread.origin = role;
    return thread;
  }

  function hook(event: Event, payload: Payload, origin: Origin): Evidence[] {
    const source = `${event} hook`;
    if (event === "SessionEnd") return payload.agent_id ? [] : threads.end(payload.session_id, source, origin.at);
    const thread = enter(payload.session_id, payload.agent_id ? undefined : payload.cwd, origin);
    Object.assign(thread, { hooked: true, prompted: true });
    const claims = interpretHook(event, payload, contextOf(thread, origin.at));
    if (event === "SessionStart" || claims.some(isPrompt)) claim(thread, origin.at);
    return threads.publish(thread, claims, source, origin.at);
  }

  function notify(notice: Notification, origin: Origin): Evidence[] {
    if (threads.find(notice["thread-id"])?.hooked) return [];
    const thread = enter(notice["thread-id"], notice.cwd, origin);
    thread.preview ??= toTitle(notice["input-messages"][0]);
    if (notice.client === "codex_exec") thread.origin = "exec";
    if (thread.owner) claim(thread, origin.at);
    const claims = finishTurn(contextOf(thread, origin.at), notice["turn-id"], notice["last-assistant-message"]);
    return threads.publish(thread, claims, "notify", origin.at);
  }

  /** The entries of a rollout's backlog that are worth reporting. Resuming a thread does not reopen its dialogs. */
  function stillTrue(id: string, backlog: Entry[], isResumed: boolean, now: number): Entry[] {
    const startedAt = backlog.findLastIndex(({ kind }) => kind === "task_started");
    const turn = backlog.slice(Math.max(0, startedAt));
    const end = turn.find(({ kind }) => kind === "task_complete" || kind === "turn_aborted");
    const known = sessionOf(threads.find(id)?.row ?? "")?.turn;
    const last = turn.findLast(({ kind, item }) => kind === "call" || item);
    const endsAsking = !isResumed && (turn.some(({ item }) => item?.type === "Plan") || last?.name === ASYNC_QUESTION);
    const isNews = !end || (known?.id === end.turn_id ? !known?.end : !!known || endsAsking || now - end.at < NEWS_MS);
    return backlog.filter((entry) => entry.kind === "session_meta" || (isNews && turn.includes(entry)));
  }

  function entry(id: string, entry: Entry, now: number): Evidence[] {
    const [thread, at] = [threads.enter(id, now), Math.min(entry.at, now)];
    const claims = interpretEntry(entry, contextOf(thread, at));
    // The TUI may have moved on since an old prompt.
    if (claims.some(isPrompt) && now - at < NEWS_MS) claim(thread, Math.max(at, thread.claimedAt ?? 0));
    return threads.publish(thread, claims, "rollout", at);
  }

  function named(id: string, name: string, now: number): Evidence[] {
    const thread = threads.find(id);
    return thread ? threads.publish(Object.assign(thread, { name }), [], "session index", now) : [];
  }

  /** Takes in a thread from the daemon. `isNew`: the thread has just been opened, not found on connecting. */
  function record(home: string, record: ThreadRecord, isNew: boolean, now: number): Evidence[] {
    const { id, status, name, preview, cwd, port } = record;
    const root = record.sessionId !== id ? (record.sessionId ?? record.parentThreadId) : record.parentThreadId;
    if (root) {
      const parent = threads.enter(root, now);
      if (status?.type === "active") parent.subagents.set(id, status);
      else parent.subagents.delete(id);
      return threads.publish(parent, [], "daemon", now);
    }
    if (status?.type === "notLoaded") return threads.end(id, "daemon", now);

    const thread = threads.enter(id, now);
    const hasFailed = status?.type === "systemError" && thread.status?.type === "active";
    noteOrigin(thread, record);
    if (record.ephemeral && !record.threadSource) thread.origin = "helper";
    if (thread.owner) Object.assign(thread, { owner: undefined, terminal: undefined });
    if (isNew) claim(thread, now);
    if (isBusy(thread)) thread.busyAt = now;
    thread.port = port;
    // A side conversation begins with the preview and the name of its parent.
    thread.prompted ||= (!!preview && !thread.sideOf) || status?.type === "active";
    thread.preview ??= toTitle(preview);
    Object.assign(thread, { home, status, lostDaemon: undefined, name: name ?? thread.name, cwd: cwd ?? thread.cwd });
    const context = contextOf(thread, now);
    const claims = hasFailed && !context.session?.turn?.end ? cutTurn(context, undefined, "failed") : [];
    return threads.publish(thread, claims, "daemon", now);
  }

  /** Some TUI has gone to the thread `id`, and so may have left any other. */
  function doubtOthers(home: string, id: string, now: number): void {
    for (const thread of threads.all()) if (thread.home === home && thread.id !== id) thread.doubtedAt = now;
  }

  function daemonLost(home: string, now: number): Evidence[] {
    const own = threads.all().filter((thread) => thread.home === home);
    for (const thread of own) {
      // Watch the TUI meanwhile: it starts another daemon if this one died. Otherwise Beckon soon reconnects.
      if (thread.status) Object.assign(thread, { lostDaemon: thread.process, process: thread.tui ?? thread.process });
      Object.assign(thread, { status: undefined, subagents: new Map() });
    }
    const withdrawn = ({ row }: Thread): Claim[] =>
      sessionOf(row)?.requests.flatMap(({ key, offer }) =>
        offer ? [{ type: "noted", notes: { answers: { key } } }] : [],
      ) ?? [];
    return own.flatMap((thread) => threads.publish(thread, withdrawn(thread), "daemon", now));
  }

  /** Takes in a poll of the processes as of `searchedAt`. `text` is the pane of a TUI that may show a plan or a form. */
  function polled(programs: (Tui & { text?: string })[], now: number, changedAfter: number, searchedAt = now) {
    threads.prune(now);
    const all = threads.all();
    for (const thread of all.filter(isBusy)) thread.busyAt = now;
    // Match a thread only once its runner is known, and after a process search that could have found its TUI.
    const isReady = ({ tui, owner, home, claimedAt = 0 }: Thread) => tui ?? owner ?? (home && claimedAt <= searchedAt);
    const placements = all.filter(needsPane).filter(isReady);
    for (const thread of placements) thread.sides = all.filter(({ sideOf }) => sideOf === thread.id);
    const tuis = programs.filter(({ role }) => role === "tui");
    matchPanes(placements, tuis, now);

    return all.flatMap((thread) => {
      // A daemon whose environment is hidden may be that of any home.
      const isItsDaemon = ({ role, home = thread.home }: Tui) => role === "daemon" && home === thread.home;
      const [daemon, another] = programs.filter(isItsDaemon);
      const runsInDaemon = thread.status ?? (thread.tui && !thread.owner);
      // Never tie the row to the lost daemon: that process may be exiting, which would end the row.
      if (runsInDaemon && daemon && !another && daemon.pid !== thread.lostDaemon?.pid)
        thread.process = { pid: daemon.pid, start: daemon.start };
      thread.isCutOff = !!thread.lostDaemon && !daemon && !programs.some(({ pid }) => pid === thread.lostDaemon?.pid);
      if (thread.origin) thread.unsure = false;

      const tui = programs.find(({ pid }) => pid === thread.tui?.pid);
      const title = tui && titleOf(thread, tui, now);
      const text = thread.sides?.length && !title ? undefined : tui?.text;
      const wasAsking = thread.activity === "waiting";
      thread.activity = title === undefined ? undefined : activityIn(title, thread);
      thread.wasJustAnswered = wasAsking && thread.activity === "none";
      thread.spins ||= thread.activity === "running";
      if (thread.activity !== "waiting" && now - (thread.askedAsyncAt ?? now) > DRAW_MS)
        thread.askedAsyncAt = undefined;

      // "No" and Esc on the plan dialog fire no event. Only the pane's text shows that the dialog has gone.
      const plan = planOf(thread);
      const isDismissed =
        plan && text !== undefined && !text.replace(/\s/g, "").includes(PLAN_DIALOG) && now - plan.at > DRAW_MS;
      const claims: Claim[] = isDismissed
        ? [
            ...closed(contextOf(thread, now).session, (open) => open === plan),
            { type: "noted", notes: { isViewed: true } },
          ]
        : [];
      const forms = text !== undefined && mayShowForm(thread) ? interpretPane(text, sessionOf(thread.row)) : [];
      return threads.publish(thread, [...claims, ...forms], "terminal", changedAfter);
    });
  }

  const titlesLost = (at: number): Evidence[] =>
    threads
      .all()
      .flatMap((thread) => threads.publish(Object.assign(thread, { activity: undefined }), [], "terminal", at));

  const awaitingPlan = (pid: number) =>
    threads.all().some((thread) => (thread.tui?.pid ?? pid) === pid && planOf(thread));

  const awaitingForm = (pid: number) => threads.all().some((thread) => thread.tui?.pid === pid && mayShowForm(thread));

  /** Goes by the daemon's latest word, which the next poll has yet to take in. */
  function isShown(thread: Thread): boolean {
    const shownAs = threads.find(thread.sideOf ?? "") ?? thread;
    const others = threads.all().filter((each) => needsPane(each) && each.status);
    return threads.find(thread.id) === thread && !mayBeDisplaced(shownAs, others);
  }

  const isAsking = ({ row }: Thread) => !!sessionOf(row)?.requests.length;

  const witnesses = { stillTrue, entry, named, record, doubtOthers, daemonLost, polled, titlesLost };
  return {
    hook,
    notify,
    ...witnesses,
    awaitingPlan,
    awaitingForm,
    isAsking,
    isShown,
    threads: threads.all,
    threadOf: threads.find,
  };
}

export type Adapter = ReturnType<typeof createAdapter>;

import { isAbsolute } from "node:path";
import type { Request } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import { adaptivePoll, SLOW_MS } from "../../system/adaptive-poll";
import { sleepOn } from "../../system/clock";
import { realPath } from "../../system/files";
import { legacy } from "../legacy";
import { detectFolders } from "../install/detect";
import type { Hook, ObserverContext, Observer } from "../legacy";
import { callerOf } from "../kit/caller";
import { parsePayload } from "../kit/fields";
import { createAdapter, type Origin } from "./adapter";
import { inspect, send, type Dialog } from "./answers";
import { createControl } from "./control";
import { createProcessList } from "./process-list";
import { followDaemon, type ThreadRecord } from "./daemon";
import { findRollout, followFiles, homeOf } from "./files";
import { createFormFinder } from "./form-finder";
import { guardPatch } from "./guard";
import { install, usualHome } from "./install";
import { isEvent, isOfConversation, notification, payload } from "./payload";
import { launchRule } from "./programs";
import { recover } from "./recovery";
import { exchangeIn } from "./rollout";
import { createSurvey } from "./survey";

/** A daemon that hangs must not hold up the companion's start. */
const START_MS = 1500;

export const codex = legacy({
  name: "codex",
  label: "Codex",
  program: "codex",
  testedVersions: [{ from: "0.177.3", to: "0.177.3" }],
  install,
  launchRule,
  observe,
  promptArgs: (prompt) => ["--", prompt],
  variables: ["CODEX_HOME"],
  usageHint: "Codex's limits come with its next reply.",
});

async function observe(context: ObserverContext): Promise<Observer> {
  const { folders, clock, report, supervise, signal } = context;
  const adapter = createAdapter({ ...context, usualHome: realPath(usualHome()) });
  const files = followFiles(adapter, context);
  const processList = createProcessList();
  const daemons = new Map<string, ReturnType<typeof followDaemon>>();
  /** False during start-up, so that the terminals are first polled only once every thread is known. */
  let isListening = false;

  function onRetitled() {
    for (const daemon of daemons.values()) void daemon.readUnknown();
    terminals.hurry();
  }

  const findForms = createFormFinder(context);
  const askForForms = () => void supervise("forms", () => Promise.all(adapter.threads().map(findForms)));

  const survey = createSurvey({ ...context, adapter, processList, onRetitled });
  const terminals = adaptivePoll(poll, clock, signal);

  async function poll(changedAfter: number): Promise<number> {
    // A rollout may have appeared, or a file event been lost.
    const ids = adapter.threads().map(({ id }) => id);
    files.keepOnly(ids);
    for (const id of ids) files.read(id);
    const lost = () => report(adapter.titlesLost(changedAfter));
    return (await supervise("terminals", () => survey(changedAfter), lost)) ?? SLOW_MS;
  }

  function daemonOf(folder: string) {
    const home = realPath(folder);
    const lost = () => report(adapter.daemonLost(home, clock.now()));
    function onThread(record: ThreadRecord, isNew: boolean) {
      if (context.isDisconnected(home)) return onLost();
      const isConversation = !record.parentThreadId && record.status?.type !== "notLoaded";
      if (isConversation) files.read(record.id, record.path, isNew);
      void supervise("daemon", () => report(adapter.record(home, record, isNew, clock.now())), lost);
      askForForms();
      if (isListening) void (isNew ? terminals.hurry() : terminals.now());
    }
    function onShared(id: string) {
      adapter.doubtOthers(home, id, clock.now());
      terminals.hurry();
    }
    function onLost() {
      lost();
      terminals.hurry();
    }
    const daemon = daemons.get(home) ?? followDaemon(home, { onThread, onShared, onLost }, signal);
    daemons.set(home, daemon);
    return daemon;
  }

  async function originOf({ env, at, parent }: Hook, rollout?: string): Promise<Origin & { home: string }> {
    const caller = await callerOf(parent);
    const chosen = env.CODEX_HOME && isAbsolute(env.CODEX_HOME) ? env.CODEX_HOME : homeOf(rollout);
    return { env, at, home: realPath(chosen ?? usualHome()), program: caller && (await processList.examine(caller)) };
  }

  const isHooked = (id: string) => adapter.threads().some((thread) => thread.id === id && thread.hooked);

  async function hook(hook: Hook) {
    const { event } = hook;
    if (event === "notify") {
      const notice = parsePayload(notification, hook.payload);
      if (!isOfConversation(notice)) return;
      const [id, origin] = [notice["thread-id"], await originOf(hook)];
      if (isHooked(id)) return;
      files.read(id, files.has(id) ? undefined : findRollout(origin.home, id));
      report(adapter.notify(notice, origin));
    } else if (isEvent(event)) {
      const parsed = parsePayload(payload, hook.payload);
      // Codex waits for each tool's hooks, and on macOS finding the caller takes several runs of `ps`.
      const isKnown = /ToolUse/.test(event) && isHooked(parsed.session_id);
      const origin = await originOf(isKnown ? { ...hook, parent: undefined } : hook, parsed.transcript_path);
      // The rollout goes first: it says whether a reviewer answers this request, and whether this turn made a plan.
      if (!parsed.agent_id && event !== "SessionEnd") files.read(parsed.session_id, parsed.transcript_path);
      report(adapter.hook(event, parsed, origin));
      askForForms();
      await guardPatch(event, parsed, hook.at, context);
      const daemon = daemonOf(origin.home);
      if (/Prompt|Permission|Stop|Interrupt/.test(event)) daemon.recheck(parsed.agent_id ?? parsed.session_id);
    }
    if (!/ToolUse/.test(event)) terminals.hurry();
  }

  const homes = [usualHome(), ...detectFolders(codex), ...folders];
  for (const { id } of adapter.threads())
    files.read(id, homes.map((home) => findRollout(home, id)).find(Boolean), false);
  await Promise.race([Promise.all(homes.map((home) => daemonOf(home).ready)), sleepOn(clock, START_MS)]);
  isListening = true;
  await terminals.now();

  const threadOf = ({ facts }: Session) => adapter.threadOf(facts.agentSessionId);

  function dialogOf(session: Session, { key }: Request): Dialog | undefined {
    const thread = threadOf(session);
    return thread?.home ? { home: thread.home, thread: thread.id, item: key } : undefined;
  }

  return {
    hook,
    control: createControl(threadOf, adapter.isShown),
    activity: (session) => threadOf(session)?.calls.atWork(),
    recall: ({ facts }) => exchangeIn(files.rolloutOf(facts.agentSessionId)),
    recover: (session) => recover(session, threadOf(session), context),
    async answer(session, request, answer) {
      const dialog = dialogOf(session, request);
      return dialog && send(dialog, answer);
    },
    async inspect(session, request) {
      const dialog = dialogOf(session, request);
      return dialog && request.offer ? inspect(dialog, request.offer) : undefined;
    },
  };
}

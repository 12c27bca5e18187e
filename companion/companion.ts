import { setMaxListeners } from "node:events";
import { BeckonError, toProblem } from "../shared/errors";
import type { Paths } from "../shared/paths";
import { PROTOCOL_VERSION } from "../shared/protocol";
import { shellCommand } from "../shared/text";
import { describeLimits } from "../shared/wording";
import { observeAgents } from "./agents/observers";
import { createAlerter } from "./alerts/alerter";
import { createMenuBar } from "./alerts/menu-bar";
import { createHolds } from "./answers/holds";
import { createRecent } from "./launch/recent";
import { serveClients, type Clients } from "./server/clients";
import { listenOnLoopback, listenOnSocket } from "./server/listeners";
import { createHandlers } from "./server/methods";
import { createLedger } from "./sessions/ledger";
import { readRecord } from "./setup/record";
import { makePrivateFolder } from "./system/files";
import { acquireLock } from "./system/lock";
import type { Log } from "./system/log";
import { createProblems, type Problems } from "./system/problems";
import { beckonCommand, RELEASE } from "./system/release";
import { followConfig } from "./system/settings";
import { createTerminals } from "./terminals/terminals";
import { followCheckouts } from "./tracking/checkouts";
import { createGuard } from "./tracking/guard";
import { watchLiveness } from "./tracking/liveness";
import { createSaver } from "./tracking/saver";
import { loadState } from "./tracking/state-file";
import { createTracker } from "./tracking/tracker";
import { createUsage } from "./tracking/usage";

/** Wires the parts together. Resolves, once it is serving, with the function that stops it. */
export async function startCompanion(paths: Paths, log: Log): Promise<() => Promise<void>> {
  makePrivateFolder(paths.home);
  const holder = await acquireLock(paths.locks);
  if (holder !== "acquired") {
    throw new BeckonError(
      "already-running",
      `Beckon is already running (pid ${holder.pid}).`,
      "Stop it with `beckon stop`.",
    );
  }

  const stopping = new AbortController();
  const { signal } = stopping;
  // Every watcher and timer listens to it.
  setMaxListeners(0, signal);
  let audience: Clients | undefined = undefined;
  let onConfig = () => {};
  const problems = createProblems(log, () => audience?.broadcast());
  const config = followConfig(paths.config, problems, () => onConfig(), signal);

  const { state, problem } = loadState(paths.state);
  problems.set("state", problem);
  const { agentsHeardAt } = state;
  const ledger = createLedger(state.sessions, state.savedAt);
  const tracker = createTracker(ledger, signal);
  const liveness = watchLiveness(ledger, tracker.report, signal);
  const refreshCheckout = followCheckouts(ledger, tracker.report);
  const save = createSaver(
    paths.state,
    () => ({
      sessions: ledger.all(),
      ...alerter.memory(),
      grants: terminals.grants(),
      limits: usage.stored(),
      recentFolders: recent.list(),
      agentsHeardAt,
      menuBar: menuBar.registration(),
    }),
    problems,
  );
  const terminals = createTerminals(state.grants, config, problems, (): void => save.now());
  const alerter = createAlerter({
    stored: state,
    isInView: ({ facts }) => terminals.isInView(facts),
    onSeen: (session) => tracker.report([{ type: "viewed", session, source: "in view", at: Date.now() }]),
    ledger,
    config,
    problems,
    save: (): void => save.now(),
    clickCommand: (session) => shellCommand(...beckonCommand(paths), "focus", "--from-banner", session),
  });
  const menuBar = createMenuBar({
    stored: state.menuBar,
    rows: ledger.rows,
    enabled: () => config()["menuBar.wake"],
    signal,
  });

  const holds = createHolds(ledger, tracker.report);
  const guard = createGuard(ledger, config, tracker.report);
  const recent = createRecent(state.recentFolders);
  const usage = createUsage({
    stored: state.limits,
    threshold: () => config()["usage.alertPercent"],
    alert: (limit): boolean => alerter.warn("Usage limit", describeLimits([limit]).join()),
    onChange(): void {
      save.now();
      audience?.broadcast();
    },
  });
  function warn(session: string, title: string, message: string) {
    if (!ledger.row(session)?.muted) alerter.warn(title, config()["alerts.showText"] ? message : "See `beckon list`.");
  }

  // The dead go first, so that a conversation that was resumed in the meantime gets its id back.
  await liveness.checkAll();
  const folders = connectedFolders(paths, problems);
  const agents = await observeAgents(folders, {
    sessions: ledger,
    config,
    report: tracker.report,
    guard,
    usage,
    warn,
    signal,
  });

  const status = () => ({
    release: RELEASE,
    node: process.version,
    pid: process.pid,
    port: loopback.port(),
    agentsHeardAt,
    menuBar: menuBar.status(),
  });
  const clients: Clients = serveClients(
    () => ({
      type: "snapshot",
      version: PROTOCOL_VERSION,
      sessions: ledger.rows(),
      problems: problems.list(),
      limits: usage.list(),
      pausedUntil: alerter.pausedUntil(),
    }),
    createHandlers({
      ledger,
      tracker,
      alerter,
      menuBar,
      terminals,
      holds,
      agents,
      recentFolders: recent.list,
      beckon: () => beckonCommand(paths),
      config,
      status,
      broadcast: () => clients.broadcast(),
    }),
    () => ledger.all().forEach((session) => void refreshCheckout(session)),
  );
  audience = clients;

  tracker.start((changes, evidence) => {
    holds.sweep();
    guard.follow(evidence);
    for (const change of changes) {
      recent.note(change.row?.cwd);
      alerter.consider(change);
      if (!change.row) agents.forget(change.session);
      else void refreshCheckout(change.session);
    }
    for (const session of evidence.flatMap(({ session }) => ledger.get(session) ?? [])) liveness.follow(session);
    if (changes.length || evidence.some(({ type }) => type === "witness")) save.now();
    else if (evidence.length) save.soon();
    if (!changes.length) return;
    clients.broadcast();
    menuBar.rowsChanged();
  });

  const loopback = listenOnLoopback(paths, clients, problems);
  onConfig = () => {
    void loopback.bind(config().port);
    alerter.reconsiderAll();
  };
  await loopback.bind(config().port);
  const socket = await listenOnSocket(paths.socket, clients, holds, async (agent, hook) => {
    const reply = await agents.hook(agent, hook);
    agentsHeardAt[agent] = hook.at;
    return reply;
  });
  log(`started Beckon ${RELEASE} on Node ${process.version}`);

  return async function stop() {
    stopping.abort();
    for (const part of [socket, loopback, clients]) part.close();
    await alerter.withdrawAll();
    save.now();
    log("stopped");
  };
}

function connectedFolders(paths: Paths, problems: Problems): Record<string, string[]> {
  try {
    return readRecord(paths).folders;
  } catch (error) {
    problems.set("install", toProblem(error));
    return {};
  }
}

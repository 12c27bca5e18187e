import type { Paths } from "../../shared/paths";
import { RELEASE } from "../../shared/release";
import { AGENTS } from "../agents/index";
import { sourceOf } from "../agents/runtime/follow";
import { script } from "../agents/script";
import { realWorld } from "../agents/world";
import { createBanners } from "../alerts/desktop/banners";
import { foldBursts } from "../alerts/desktop/bursts";
import { createMenuBar } from "../alerts/menu-bar";
import { createPhone } from "../alerts/phone/phone";
import { alertMethods } from "../api/alerts";
import { createApi } from "../api/api";
import { diffMethods } from "../api/diff";
import { endingMethods } from "../api/ending";
import { jumpMethods } from "../api/jumps";
import { latestTerminals, launchMethods } from "../api/launch";
import { checkResume, resumeMethods } from "../api/resume";
import { followConfig } from "../config/follow";
import { followCheckouts } from "../feed/checkouts";
import type { SessionDirectory } from "../feed/directory";
import { recoverEndedTitles } from "../feed/ended-titles";
import { createFeed } from "../feed/feed";
import { followLaunches } from "../feed/launches";
import { followRecentFolders } from "../feed/recent-folders";
import { watchUnseen } from "../feed/seen";
import { followTasks } from "../feed/tasks";
import { followUsualTerminal } from "../feed/usual-terminal";
import { createRemotes } from "../remotes/remotes";
import { serveClients } from "../server/clients";
import { serveEditors } from "../server/editors";
import { openEndpoint } from "../server/endpoint";
import { listenOnLoopback } from "../server/loopback";
import { listenOnSocket } from "../server/socket";
import { createLedger } from "../sessions/ledger";
import { configFileOf } from "../setup/config-file";
import { switchGuardHook } from "../setup/connections";
import { readRecord } from "../setup/record";
import { systemClock as clock } from "../system/clock";
import { realPath } from "../system/files";
import type { Lock } from "../system/lock";
import type { Log } from "../system/log";
import { createProblems, type Problems } from "../system/problems";
import { beckonCommand } from "../system/release";
import { createTerminals } from "../terminals/terminals";
import { startPipeline } from "./pipeline";
import { openStore } from "./store";

/** Wires the companion's parts together, in order of dependency, and starts serving. All end with the signal. */
export async function assemble(paths: Paths, lock: Lock, log: Log, signal: AbortSignal) {
  // Settings and stored state.
  const problems = createProblems(log);
  const linkProblems = createProblems(log);
  const { config, onChange: onSettings } = followConfig(configFileOf(paths), problems, signal);
  const store = openStore(paths.state, lock, problems);
  const { state, save } = store;
  const { agentsHeardAt } = state;
  const endpoint = openEndpoint(paths);
  const { id } = endpoint;
  const beckon = () => beckonCommand(paths);
  const services = { config, clock, problems, save, signal };

  // The feed, and what it follows.
  const apps = AGENTS.flatMap(({ app }) => app ?? []);
  const terminals = createTerminals(state, services, apps);
  const remotes = createRemotes({ problems: linkProblems, file: paths.remotes, id, stored: state }, services);
  const ledger = createLedger(state.sessions, state.savedAt, state.ended);
  if (state.savedAt > clock.now()) ledger.setBack(state.savedAt - clock.now());
  const feed = createFeed(ledger, remotes, clock, signal, state.lastDepartureAt);
  const checkouts = followCheckouts(feed, signal);
  const recentFolders = followRecentFolders(feed, state.recentFolders);
  followLaunches(feed);
  followUsualTerminal(feed, terminals, signal);

  // From the agents to the banners.
  const record = () => problems.attempt("install", () => readRecord(paths));
  const isDisconnected = (agent: string, folder: string) =>
    !!record()?.disconnected?.[agent]?.map(realPath).includes(realPath(folder));
  const foldersOf = (agent: string) => record()?.folders[agent] ?? [];
  const sources = [...AGENTS.map(sourceOf), script];
  const banners = foldBursts(createBanners(services, beckon), state, services);
  const { agents, routes, usage, onTool, directories, methods, ask, markSeen, noteVisit, alerter } =
    await startPipeline(
      { sources, world: realWorld, foldersOf, isDisconnected, feed, remotes, terminals, banners, stored: state },
      services,
    );
  const { own, all: directory } = directories;
  const changes = followTasks(feed, onTool, log);
  onSettings(watchUnseen(feed, directory, markSeen, services));
  const followGuard = () =>
    problems.attempt("guard", () => switchGuardHook(paths, record()?.folders ?? {}, config()["guard.enabled"]));
  followGuard();
  onSettings(followGuard);

  // The phone and the menu bar.
  const { pausedUntil, silenced, isSilenced } = alerter;
  const phone = createPhone({ id, stored: state.pushes, directory, ask, pausedUntil, isSilenced }, services);
  const menuBar = createMenuBar({ stored: state.menuBar, list: directory, pausedUntil }, services);
  for (const reconsider of [phone.reconsiderSoon, menuBar.reconsider]) {
    feed.subscribe(({ isNews }) => isNews && reconsider());
    alerter.onPause(reconsider);
  }
  for (const reconsider of [alerter.reconsiderAll, phone.reconsider, routes.review]) onSettings(reconsider);

  // Saving. The store subscribes before the clients do, so that nothing is shown that a crash could lose.
  usage.onChange(() => save());
  const general = () => ({
    ended: ledger.storedEnded(clock.now()),
    lastDepartureAt: feed.lastDepartureAt(),
    usualTerminal: terminals.usual(),
    pausedUntil: pausedUntil(),
    silenced: silenced(),
    burst: banners.stored(),
    menuBar: menuBar.stored(),
    grants: terminals.grants(),
    limits: usage.stored(),
    recentFolders: recentFolders(),
    refusedRemotes: remotes.refused(),
    agentsHeardAt,
  });
  store.startSaving(feed, { general, alerts: alerter.stored, pushes: phone.stored });

  // The methods.
  const about = { release: RELEASE, node: process.version, nodePath: process.execPath, pid: process.pid, id };
  const status = () => ({ ...about, port: endpoint.port, agentsHeardAt, menuBar: menuBar.status(), now: clock.now() });
  const handlers = {
    ...methods,
    ...diffMethods(own, changes),
    ...endingMethods(feed),
    ...alertMethods(own, alerter, phone, menuBar),
    ...resumeMethods(feed),
    ...launchMethods(feed, terminals, recentFolders, beckon),
  };
  function serve(shown: SessionDirectory, links: typeof remotes.status, troubles: Problems[]) {
    const all = {
      ...handlers,
      ...jumpMethods(shown, {
        alerter,
        terminals,
        config,
        markSeen,
        noteVisit,
        checkResume: (id, inherited) => checkResume(feed, id, inherited),
        latestTerminals: () => latestTerminals(feed.ledger),
      }),
      status: () => ({ ...status(), remotes: links(), unreadFolders: checkouts.unread() }),
    };
    const listProblems = () => troubles.flatMap(({ list }) => list());
    const notes = () => ({
      problems: listProblems(),
      limits: usage.list(),
      pausedUntil: pausedUntil(),
      silenced: silenced(),
    });
    const audience = serveClients(createApi(feed, shown, all, notes, menuBar), signal);
    for (const onChange of [usage.onChange, alerter.onPause, ...troubles.map((each) => each.onChange)])
      onChange(audience.broadcast);
    return audience;
  }

  // A relay gets only local sessions. Otherwise two machines that follow each other would echo changes for ever.
  const clients = serve(directory, remotes.status, [problems, linkProblems]);
  const relays = serve(own, () => [], [problems]);
  const editors = serveEditors(clients.api, terminals.editorWindows, signal);
  feed.subscribe(({ local, isNews, hasEndedNews }) => {
    if (local.length || hasEndedNews) relays.broadcast();
    if (isNews) clients.broadcast();
    if (isNews) editors.broadcast();
  });
  feed.start();
  void recoverEndedTitles(feed);

  // The listeners.
  const bindPort = listenOnLoopback(endpoint, { clients, relays }, problems, signal);
  onSettings(() => bindPort(config().port));
  await bindPort(config().port);
  const rebind = await listenOnSocket(paths.socket, { clients, relays, editors }, agents, signal);

  return { problems, rebind, finish: () => alerter.stop().then(store.rewrite) };
}

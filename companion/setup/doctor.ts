import { existsSync } from "node:fs";
import type { Action, Finding } from "../../shared/actions";
import { withClient } from "../../shared/client";
import { messageOf, toProblem } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import type { Problem, Result, UnreadFolder } from "../../shared/protocol";
import { RELEASE } from "../../shared/release";
import { shellCommand } from "../../shared/text";
import { describeDuration, describePause } from "../../shared/wording";
import { AGENT_LABELS, findAgent } from "../agents/index";
import { diagnoseSettings } from "../agents/install/diagnosis";
import { linux } from "../alerts/desktop/linux";
import { checkNotificationService } from "../alerts/desktop/notification-service";
import { readOrBeWary } from "../config/follow";
import { KEYS } from "../config/settings";
import { MISMATCH, MISSING } from "../remotes/failures";
import { tilde } from "../system/files";
import { checkVersions } from "./agent-versions";
import { appStatus } from "./app";
import { configFileOf } from "./config-file";
import { findConnections, targetOf, type Connection } from "./connections";
import { requireCurl } from "./hook-script";
import { connectionStatus } from "./managed-folders";
import { diagnoseBanners } from "./notifications";
import { findRaycast } from "./raycast";
import { loginService } from "./service";
import { findSilencers } from "./silencers";

type Draft = Omit<Finding, "topic">;
type Status = Result<"status">;

function finding(level: Finding["level"]) {
  return (message: string, remedy?: string, action?: Action): Draft => ({ level, message, remedy, action });
}
const [ok, note, problem] = [finding("ok"), finding("note"), finding("problem")];

function failure(error: unknown, action?: Action): Draft[] {
  const { message, remedy } = toProblem(error);
  return [problem(message, remedy, action)];
}

const RUN_SETUP = "Run `beckon setup`.";

export async function diagnose(paths: Paths): Promise<Finding[]> {
  const companion = withClient(paths.socket, ({ request, snapshot }) => Promise.all([request("status", {}), snapshot]));
  const [status] = await companion.catch(() => []);

  const notRunning = (error: unknown) => failure(error, { name: "restart" });
  const checks: Record<string, () => Draft[] | Promise<Draft[]>> = {
    install: () => checkInstall(paths),
    curl: () => (requireCurl(), []),
    config: () => checkConfig(paths),
    companion: () => companion.then(([status, { problems }]) => checkCompanion(status, problems), notRunning),
    service: () => checkService(paths),
    agents: () => checkAgents(paths, status),
    versions: () => checkVersions(connectedAgents(findConnections(paths))),
    switches: () => findSilencers(connectedAgents(findConnections(paths))),
    sessions: () => (status ? checkSessions(paths) : []),
    folders: () => status?.unreadFolders.map(explainUnread) ?? [],
    remotes: () => checkRemotes(status),
    notifications: () => checkNotifications(paths),
    raycast: () => checkRaycast(status),
  };
  const findings = Object.entries(checks).map(async ([topic, check]) => {
    const drafts = await Promise.resolve().then(check).catch(failure);
    return drafts.map((draft) => ({ topic, ...draft }));
  });
  return (await Promise.all(findings)).flat();
}

function checkInstall(paths: Paths): Draft[] {
  const [home, status] = [tilde(paths.home), appStatus(paths)];
  if (status === "current") return [ok(`Beckon ${RELEASE} is installed in ${home}.`)];
  const message = {
    outdated: `The app or the hook script in ${home} is outdated.`,
    missing: `The app, its launcher or the hook script is missing from ${home}.`,
  }[status];
  return [problem(message, RUN_SETUP, { name: "repair-app" })];
}

function checkConfig(paths: Paths): Draft[] {
  const { unknownKeys, problem: fault } = readOrBeWary(configFileOf(paths));
  const remedy = `The settings are ${KEYS.join(", ")}.`;
  const notes = unknownKeys.map((key) =>
    note(`${tilde(paths.config)} has an unknown setting, ${JSON.stringify(key)}.`, remedy),
  );
  return fault ? [problem(fault.message, fault.remedy), ...notes] : notes;
}

function checkCompanion({ pid, port, remotes }: Status, problems: Problem[]): Draft[] {
  function explain({ code, message, remedy }: Problem): Draft {
    const remote = remotes.find((link) => link.problem?.message === message)?.name;
    const name = code === MISSING || code === MISMATCH ? "update-remote" : "retry-remote";
    return problem(message, remedy, remote ? { name, remote } : undefined);
  }
  const running = ok(`The companion is running (pid ${pid}${port ? `, port ${port}` : ""}).`);
  // The config file has a check of its own.
  return [running, ...problems.filter(({ code }) => code !== "bad-config").map(explain)];
}

async function checkService(paths: Paths): Promise<Draft[]> {
  const { file, kind, isEnabled, isAvailable, howToEnable } = loginService(paths);
  const [message, action] = ["The companion does not start at login.", { name: "install-service" } as const];
  if (!existsSync(file) && (await isAvailable())) return [note(message, RUN_SETUP, action)];
  if (!existsSync(file)) return [note(message, "Run `beckon start` from your login script.")];
  if (await isEnabled()) return [ok(`The companion starts at login, as a ${kind}.`)];
  return [note(`The companion's ${kind} is switched off, so it does not start at login.`, howToEnable, action)];
}

async function checkAgents(paths: Paths, status?: Status): Promise<Draft[]> {
  const all = findConnections(paths);
  if (!all.length)
    return [note("No agent is installed.", `Install one of ${AGENT_LABELS}, then run \`beckon setup\`.`)];
  const checked = await Promise.all(
    all.map(async ({ skipped, ...connection }) => {
      const drafts = await checkConnection(paths, connection, skipped).catch(failure);
      return drafts.map((draft) => ({ ...draft, connection }));
    }),
  );
  const heard = connectedAgents(status ? all : []).map(({ name, label, install }) => {
    const at = status?.agentsHeardAt[name];
    return at
      ? ok(`${label} was last heard ${ago(at)}.`)
      : note(`${label} has never been heard.`, `Start a session. ${install.afterInstall}`);
  });
  return [...checked.flat(), ...heard];
}

const connectedAgents = (connections: (Connection & { skipped?: string })[]) => [
  ...new Set(connections.flatMap(({ agent, skipped }) => (skipped ? [] : findAgent(agent)))),
];

async function checkConnection(paths: Paths, connection: Connection, skipped?: string) {
  const target = targetOf(paths, connection);
  const { label } = target;
  const folder = tilde(connection.folder);
  const connect = { name: "connect", ...connection } as const;
  const remedy = `To use it, run \`${shellCommand("beckon", "connect", connection.agent, connection.folder)}\`.`;
  if (skipped) return [note(`${label}'s folder ${folder} is ${skipped}.`, remedy, connect)];
  const state = connectionStatus(target);
  const message = `${label}'s hooks in ${folder} are ${state === "current" ? "installed" : state}.`;
  const advice = await diagnoseSettings(target);
  return [state === "current" ? ok(message) : problem(message, RUN_SETUP, connect), ...advice];
}

/** Reports how far a jump to each session would get, and whether alerts are paused. */
const checkSessions = (paths: Paths): Promise<Draft[]> =>
  withClient(paths.socket, async ({ snapshot, request }) => {
    const drafts = snapshot.sessions.map(async ({ id, title }) => {
      const { reached, reason, obstacle, command } = await request("reach", { session: id });
      const nowhere = `A jump to ${title} would get nowhere: ${reason}.`;
      if (command) return note(nowhere, `\`beckon open ${id}\` attaches it.`, { name: "open-session", session: id });
      if (reached === "none") return note(nowhere);
      return (obstacle ? note : ok)(`A jump to ${title} would reach the ${reached}: ${reason}.`);
    });
    // A session may have ended meanwhile.
    const found = (await Promise.all(drafts.map((draft) => draft.catch(() => [])))).flat();
    const paused = describePause(snapshot.pausedUntil);
    return paused
      ? [...found, note(`${paused}.`, "`beckon resume` ends the pause.", { name: "resume-alerts" })]
      : found;
  });

function explainUnread({ folder, cause }: UnreadFolder): Draft {
  const isMac = process.platform === "darwin";
  const prompt = isMac ? "Answer macOS's prompt about it, if there is one. " : "";
  const allow = isMac
    ? "Look for a switch in System Settings > Privacy & Security > Files & Folders. If that is on, restart Beckon."
    : "Check its permissions.";
  const [fault, remedy] =
    cause === "silent"
      ? [`${tilde(folder)} does not answer`, `${prompt}If it is on a network disk, mount that again.`]
      : [`Beckon may not read ${tilde(folder)}`, allow];
  return note(`${fault}, so its sessions show no branch.`, remedy);
}

/** A link that is down is among the companion's own problems. */
const checkRemotes = (status?: Status): Draft[] =>
  (status?.remotes ?? []).flatMap(({ name: remote, release, connected }) => {
    if (!connected) return [];
    if (release === RELEASE) return ok(`${remote} is followed.`);
    const message = `${remote} is followed, but runs Beckon ${release}, and this is ${RELEASE}.`;
    const remedy = `Update the older Beckon. \`beckon remote add ${remote} --install\` copies this one there.`;
    return note(message, remedy, { name: "update-remote", remote });
  });

async function checkNotifications(paths: Paths): Promise<Draft[]> {
  if (process.platform === "darwin") {
    const faults = await diagnoseBanners(paths);
    return faults.length ? faults : [ok("macOS allows Beckon's banners.")];
  }
  const cause = await checkNotificationService().then(() => undefined, messageOf);
  return cause ? [note(`There are no banners: ${cause}.`, linux.remedy)] : [];
}

/** The menu bar fetches every 10 s, though Raycast's timing is loose. */
const MENU_BAR_SILENCE_MS = 5 * 60_000;

function checkRaycast(status?: Status): Draft[] {
  const { heardAt, gaveUp } = status?.menuBar ?? {};
  const remedy = "In Raycast, run Agent Status once, and leave its background refresh on.";
  if (!heardAt) {
    const raycast = findRaycast();
    if (!raycast) return [note("Raycast is not installed, so there is no menu bar.")];
    const action = { name: "import-extension", raycast } as const;
    return status ? [problem("The menu bar has never been heard.", `${RUN_SETUP} ${remedy}`, action)] : [];
  }
  const message = `The menu bar was last heard ${ago(heardAt)}.`;
  const heard = Date.now() - heardAt < MENU_BAR_SILENCE_MS ? ok(message) : note(message, remedy);
  if (!gaveUp) return [heard];
  const allow = 'Open the menu, and choose "Always" when Raycast next asks about a deeplink.';
  return [heard, note("The menu bar does not answer deeplinks, so it refreshes only every 10 s.", allow)];
}

const ago = (at: number) => `${describeDuration(Date.now() - at)} ago`;

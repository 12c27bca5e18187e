import { existsSync } from "node:fs";
import type { Finding } from "../../shared/steps";
import { withClient } from "../../shared/client";
import { codeOf, messageOf, NOT_RUNNING, remedyOf, toProblem, type Remedy } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import type { Result, UnreadFolder } from "../../shared/methods";
import type { Problem } from "../../shared/protocol";
import { compareVersions, RELEASE } from "../../shared/release";
import { shellCommand } from "../../shared/text";
import { describeDuration, describePause } from "../../shared/wording";
import type { Agent } from "../agents/agent";
import { AGENT_LABELS, findAgent } from "../agents/index";
import { diagnoseSettings } from "../agents/install/diagnosis";
import { linux } from "../alerts/desktop/linux";
import { checkNotificationService } from "../alerts/desktop/notification-service";
import { readOrBeWary } from "../config/follow";
import { KEYS } from "../config/settings";
import { note, ok, problem, type Advice } from "../system/advice";
import { tilde } from "../system/files";
import { checkVersions } from "./agent-versions";
import { appStatus } from "./app";
import { configFileOf } from "./config-file";
import { findConnections, targetOf, type Connection } from "./connections";
import { checkEditors } from "./editors";
import { requireCurl } from "./hook-script";
import { connectionStatus } from "./managed-folders";
import { diagnoseBanners } from "./notifications";
import { findRaycast } from "./raycast";
import { loginService } from "./service";
import { findSilencers } from "./silencers";

type Status = Result<"status">;
/** Each check, by the topic of its findings. */
type Checks = Record<string, () => Advice[] | Promise<Advice[]>>;

const fromProblem = (found: Problem) => problem(found.message, remedyOf(found));
const failure = (error: unknown): Advice[] => [fromProblem(toProblem(error))];

export async function diagnose(paths: Paths): Promise<Finding[]> {
  const companion = withClient(paths.socket, ({ request, snapshot }) => Promise.all([request("status", {}), snapshot]));
  const [status] = await companion.catch(() => []);

  const basics: Checks = {
    install: () => checkInstall(paths),
    curl() {
      requireCurl();
      return [];
    },
    config: () => checkConfig(paths),
  };
  // Before setup most of the other checks would fail, and all for that one reason.
  const isDown = await companion.then(
    () => false,
    (error) => codeOf(error) === NOT_RUNNING,
  );
  if (isDown && isBeforeSetup(paths)) return runChecks(basics);

  return runChecks({
    ...basics,
    companion: () => companion.then(([status, { problems }]) => checkCompanion(status, problems)),
    service: () => checkService(paths),
    agents: () => checkAgents(paths, status),
    versions: () => checkVersions(connectedAgents(findConnections(paths))),
    switches: () => findSilencers(connectedAgents(findConnections(paths))),
    editors: () => checkEditors(paths),
    sessions: () => (status ? checkSessions(paths) : []),
    folders: () => status?.unreadFolders.map(explainUnread) ?? [],
    remotes: () => checkRemotes(status),
    notifications: () => checkNotifications(paths),
    raycast: () => checkRaycast(status),
  });
}

async function runChecks(checks: Checks): Promise<Finding[]> {
  const findings = Object.entries(checks).map(async ([topic, check]) => {
    const found = await Promise.resolve().then(check).catch(failure);
    return found.map((advice) => ({ topic, ...advice }));
  });
  return (await Promise.all(findings)).flat();
}

export const isBeforeSetup = (paths: Paths): boolean => appStatus(paths) === "missing" && !existsSync(paths.install);

function checkInstall(paths: Paths): Advice[] {
  if (isBeforeSetup(paths)) return [problem("Beckon is not set up.", { action: { name: "repair-app" } })];
  const home = tilde(paths.home);
  const status = appStatus(paths);
  if (status === "current") return [ok(`Beckon ${RELEASE} is installed in ${home}.`)];
  const message = {
    outdated: `Beckon's files in ${home} are outdated.`,
    missing: `Some of Beckon's files are missing from ${home}.`,
  }[status];
  return [problem(message, { action: { name: "repair-app" } })];
}

function checkConfig(paths: Paths): Advice[] {
  const { unknownKeys, problem: fault } = readOrBeWary(configFileOf(paths));
  const remedy: Remedy = { advice: `The settings are ${KEYS.join(", ")}.`, action: { name: "edit-config" } };
  const notes = unknownKeys.map((key) =>
    note(`${tilde(paths.config)} has an unknown setting, ${JSON.stringify(key)}.`, remedy),
  );
  return fault ? [fromProblem(fault), ...notes] : notes;
}

function checkCompanion({ pid, port }: Status, problems: Problem[]): Advice[] {
  const running = ok(`Beckon is running (pid ${pid}${port ? `, port ${port}` : ""}).`);
  // The config file has a check of its own.
  return [running, ...problems.filter(({ code }) => code !== "bad-config").map(fromProblem)];
}

async function checkService(paths: Paths): Promise<Advice[]> {
  const { file, kind, isEnabled, isAvailable, howToEnable } = loginService(paths);
  const message = "Beckon does not start at login.";
  const action = { name: "install-service" } as const;
  if (!existsSync(file) && (await isAvailable())) return [note(message, { action })];
  if (!existsSync(file)) return [note(message, `Have your login script run: ${shellCommand(paths.launcher, "start")}`)];
  if (await isEnabled()) return [ok(`Beckon starts at login, as a ${kind}.`)];
  return [note(`Beckon's ${kind} is switched off, so it does not start at login.`, { advice: howToEnable, action })];
}

async function checkAgents(paths: Paths, status?: Status): Promise<Advice[]> {
  const all = findConnections(paths);
  if (!all.length)
    return [note("No agent is installed.", { advice: `Install one of ${AGENT_LABELS}.`, action: { name: "set-up" } })];
  const checked = await Promise.all(
    all.map(async ({ skipped, ...connection }) => {
      const found = await checkConnection(paths, connection, skipped).catch(failure);
      return found.map((advice) => ({ ...advice, connection }));
    }),
  );
  return [...checked.flat(), ...(status ? checkReports(connectedAgents(all), status) : [])];
}

function checkReports(agents: Agent[], { agentsHeardAt }: Status): Advice[] {
  const reported = agents.flatMap(({ name, label }) => {
    const at = agentsHeardAt[name];
    return at ? ok(`${label} last reported ${ago(at)}.`) : [];
  });
  const silent = agents.filter(({ name }) => !agentsHeardAt[name]).map(({ label }) => label);
  if (!silent.length) return reported;
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(silent);
  const remedy: Remedy = { advice: "Try a session that starts after setup.", action: { name: "new-session" } };
  return [...reported, note(`No session of ${names} has reported yet.`, remedy)];
}

const connectedAgents = (connections: (Connection & { skipped?: string })[]) => [
  ...new Set(connections.flatMap(({ agent, skipped }) => (skipped ? [] : findAgent(agent)))),
];

async function checkConnection(paths: Paths, connection: Connection, skipped?: string) {
  const target = targetOf(paths, connection);
  const { label } = target;
  const folder = tilde(connection.folder);
  const connect: Remedy = { action: { name: "connect", ...connection } };
  if (skipped) return [note(`${label}'s folder ${folder} is ${skipped}.`, connect)];
  const state = connectionStatus(target);
  const message = `${label}'s hooks in ${folder} are ${state === "current" ? "installed" : state}.`;
  const advice = await diagnoseSettings(target);
  return [state === "current" ? ok(message) : problem(message, connect), ...advice];
}

/** Reports how far a jump to each session would get, and whether alerts are paused. */
const checkSessions = (paths: Paths): Promise<Advice[]> =>
  withClient(paths.socket, async ({ snapshot, request }) => {
    const asked = snapshot.sessions.map(async ({ id, title }) => {
      const { reached, reason, obstacle, command } = await request("reach", { session: id });
      const nowhere = `A jump to ${title} would get nowhere: ${reason}.`;
      if (command) return note(nowhere, { action: { name: "open-session", session: id } });
      if (reached === "none") return note(nowhere);
      return (obstacle ? note : ok)(`A jump to ${title} would reach the ${reached}: ${reason}.`);
    });
    // A session may have ended meanwhile.
    const found = (await Promise.all(asked.map((each) => each.catch(() => [])))).flat();
    const paused = describePause(snapshot.pausedUntil);
    return paused ? [...found, note(`${paused}.`, { action: { name: "resume-alerts" } })] : found;
  });

function explainUnread({ folder, cause }: UnreadFolder): Advice {
  const isMac = process.platform === "darwin";
  const effect = "so its sessions show no branch";
  if (cause === "silent") {
    const prompt = isMac ? "Answer macOS's prompt about it, if there is one. " : "";
    return note(
      `${tilde(folder)} does not answer, ${effect}.`,
      `${prompt}If it is on a network disk, mount that again.`,
    );
  }
  const message = `Beckon may not read ${tilde(folder)}, ${effect}.`;
  if (!isMac) return note(message, "Check its permissions.");
  const advice =
    "Look for a switch in System Settings > Privacy & Security > Files & Folders. If that is on, restart Beckon.";
  return note(message, { advice, action: { name: "privacy-settings" } });
}

/** A link that is down is among the companion's own problems. */
const checkRemotes = (status?: Status): Advice[] =>
  (status?.remotes ?? []).flatMap(({ name: remote, release, connected }) => {
    if (!connected) return [];
    if (release === RELEASE) return ok(`${remote} is followed.`);
    const message = `${remote} is followed, but runs Beckon ${release}, and this is ${RELEASE}.`;
    if (compareVersions(release ?? "", RELEASE) > 0) return note(message, "Update Beckon on this machine.");
    return note(message, { action: { name: "update-remote", remote } });
  });

async function checkNotifications(paths: Paths): Promise<Advice[]> {
  if (process.platform === "darwin") {
    const faults = await diagnoseBanners(paths);
    return faults.length ? faults : [ok("macOS allows Beckon's banners.")];
  }
  const cause = await checkNotificationService().then(() => undefined, messageOf);
  return cause ? [note(`There are no banners: ${cause}.`, linux.remedy)] : [];
}

/** The menu bar fetches every 10 s, though Raycast's timing is loose. */
const MENU_BAR_SILENCE_MS = 5 * 60_000;

function checkRaycast(status?: Status): Advice[] {
  const { heardAt, gaveUp } = status?.menuBar ?? {};
  const advice = "In Raycast, run Agent Status once, and leave its background refresh on.";
  if (!heardAt) {
    const raycast = findRaycast();
    if (!raycast) return [note("Raycast is not installed, so there is no menu bar.")];
    const action = { name: "import-extension", raycast } as const;
    return status ? [problem("The menu bar is not turned on.", { advice, action })] : [];
  }
  const message = `The menu bar last refreshed ${ago(heardAt)}.`;
  const action = { name: "show-menu-bar" } as const;
  const heard = Date.now() - heardAt < MENU_BAR_SILENCE_MS ? ok(message) : note(message, { advice, action });
  if (!gaveUp) return [heard];
  const allow = 'Open the menu, and choose "Always" when Raycast next asks about a deeplink.';
  return [
    heard,
    note("The menu bar does not answer deeplinks, so it refreshes only every 10 s.", { advice: allow, action }),
  ];
}

const ago = (at: number) => `${describeDuration(Date.now() - at)} ago`;

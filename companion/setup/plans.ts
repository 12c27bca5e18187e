import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Step } from "../../shared/steps";
import { BeckonError, orUndefined } from "../../shared/errors";
import { installedCopy, needsUpdate, wasStopped } from "../../shared/installed";
import type { Goal } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { findAgent } from "../agents/index";
import { tilde } from "../system/files";
import { EXTENSION_SOURCE } from "../system/release";
import { meaningOf } from "./actions";
import { appStatus } from "./app";
import { companionStatus } from "./companion-process";
import { findConnections, hasHooks, targetOf, type Connection } from "./connections";
import { findEditors, outdatedEditors, readEditors } from "./editors";
import { requireCurl } from "./hook-script";
import { connectionStatus } from "./managed-folders";
import { findLink, proposeLink } from "./path-link";
import { findRaycast } from "./raycast";
import { readRecord } from "./record";

type Draft = Omit<Step, "does">;

/** Describes each step, and leaves out those that have nothing to do. */
export async function toSteps(paths: Paths, drafts: (Draft | false | undefined | "")[]): Promise<Step[]> {
  const describe = async (draft: Draft) => ({ ...draft, does: (await meaningOf(draft.action, paths))[0] });
  return (await Promise.all(drafts.flatMap((draft) => (draft ? describe(draft) : [])))).filter(({ does }) => does);
}

/** `extras` names those of the agents' extras that are made only on request. */
export async function planSetup(
  paths: Paths,
  { service, extras }: { service: boolean; extras: string[] },
): Promise<Step[]> {
  requireCurl();
  const link = await proposeLink();
  const raycast = service && existsSync(EXTENSION_SOURCE) && findRaycast();
  const offer = (connection: Connection) =>
    connecting(connection, extras, hasHooks(paths, connection) ? undefined : "optional");
  const editors = (await readEditors(paths)).filter(({ state }) => state !== "current");
  return toSteps(paths, [
    { action: { name: "install-app" }, kind: "vital" },
    ...findConnections(paths).flatMap(({ skipped, ...connection }) => (skipped ? [] : offer(connection))),
    ...editors.map(({ editor, state }) => addingTo(editor, state === "outdated" ? undefined : "optional")),
    link && { action: { name: "link", link }, kind: "optional" },
    service && { action: { name: "install-service" }, kind: "vital" },
    service && process.platform === "darwin" && { action: { name: "allow-banners" } },
    raycast && { action: { name: "import-extension", raycast } },
  ]);
}

/** The plans that Raycast asks for. Its menu-bar command keeps the companion running, so they add no login service. */
export async function planFor(paths: Paths, goal: Goal): Promise<Step[]> {
  const start: Draft = { action: { name: (await companionStatus(paths)) ? "restart" : "start" }, kind: "vital" };
  switch (goal.name) {
    case "setup":
      return toSteps(paths, [
        ...(await planSetup(paths, { service: false, extras: [] })).filter(({ action }) => action.name !== "link"),
        process.platform === "darwin" && { action: { name: "allow-banners" } },
        start,
      ]);
    case "connect": {
      const isFirst = !installedCopy(paths) && start.action.name === "start";
      return toSteps(paths, [...(await planConnect(paths, goal.agent, goal.folder)), isFirst && start]);
    }
    case "disconnect":
      return planDisconnect(paths, goal.agent, goal.folder);
    case "remove":
      return planUninstall(paths, goal);
    case "one-action":
      return toSteps(paths, [{ action: goal.action }]);
  }
}

/** Brings an older or half-updated install up to this release. It connects nothing new, and starts no companion that the user stopped. */
export async function planUpdate(paths: Paths): Promise<Step[]> {
  if (!needsUpdate(paths)) return [];
  const { folders } = readRecord(paths);
  const isConnected = (connection: Connection & { skipped?: string }) => {
    const isRecorded = !connection.skipped && folders[connection.agent]?.includes(connection.folder);
    // A file that no longer parses is left for doctor to report.
    return isRecorded && orUndefined(() => connectionStatus(targetOf(paths, connection))) === "outdated";
  };
  return toSteps(paths, [
    { action: { name: "install-app" }, kind: "vital" },
    ...findConnections(paths)
      .filter(isConnected)
      .map(({ agent, folder }): Draft => ({ action: { name: "connect", agent, folder } })),
    !wasStopped(paths) && { action: { name: "restart" } },
    ...(await outdatedEditors(paths)).map((editor) => addingTo(editor)),
  ]);
}

export function planUninstall(paths: Paths, { purge }: { purge: boolean }): Promise<Step[]> {
  const link = readRecord(paths).link ?? findLink(paths);
  return toSteps(paths, [
    { action: { name: "remove-service" }, kind: "vital" },
    ...findConnections(paths).map(({ agent, folder }): Draft => ({ action: { name: "remove-hooks", agent, folder } })),
    ...findEditors(paths)
      .filter(({ isRecorded }) => isRecorded)
      .map(({ name: editor }): Draft => ({ action: { name: "remove-from-editor", editor } })),
    link && { action: { name: "unlink", link }, kind: "final" },
    { action: { name: "remove-app", purge }, kind: "final" },
  ]);
}

/** Connects one config folder of an agent, or with no `folder`, each that exists or is about to. */
export async function planConnect(paths: Paths, agent: string, folder?: string): Promise<Step[]> {
  requireCurl();
  const isNew = folder && !readRecord(paths).folders[agent]?.includes(resolve(folder));
  return toSteps(paths, [
    appStatus(paths) === "missing" && { action: { name: "install-app" }, kind: "vital" },
    ...choose(paths, agent, folder).flatMap((connection) => connecting(connection, [])),
    // The companion reads the list of folders as it starts.
    isNew && (await companionStatus(paths)) && { action: { name: "restart" } },
  ]);
}

export function planDisconnect(paths: Paths, agent: string, folder?: string): Promise<Step[]> {
  const known = findConnections(paths).filter((each) => each.agent === agent);
  const chosen = known.filter((each) => !folder || each.folder === resolve(folder));
  const drafts = chosen.map(({ folder }): Draft => ({ action: { name: "disconnect", agent, folder } }));
  if (drafts.length) return toSteps(paths, drafts);
  if (!folder) throw noFolder(agent, "There is nothing to disconnect.");
  const message = `${tilde(resolve(folder))} is not a config folder of ${findAgent(agent).label} that Beckon knows.`;
  throw new BeckonError("no-folder", message, {
    advice: "The checks list those that it does.",
    action: { name: "show-checks" },
  });
}

function choose(paths: Paths, agent: string, folder?: string): Connection[] {
  if (folder) return [{ agent, folder: resolve(folder) }];
  const known = findConnections(paths).filter((each) => each.agent === agent && each.skipped !== "deleted");
  if (known.length) return known.map(({ folder }) => ({ agent, folder }));
  throw noFolder(agent, "Give its path after the agent's name.");
}

const noFolder = (agent: string, remedy: string) =>
  new BeckonError("no-folder", `No config folder of ${findAgent(agent).label} was found.`, remedy);

const addingTo = (editor: string, kind?: Step["kind"]): Draft => ({ action: { name: "add-to-editor", editor }, kind });

const connecting = (connection: Connection, requested: string[], kind?: Step["kind"]): Draft[] => [
  { action: { name: "connect", ...connection }, kind },
  ...(findAgent(connection.agent).install.extras ?? []).flatMap(({ name: extra, optionHelp, isProposed }): Draft[] => {
    const action = { name: "add-extra", extra, ...connection } as const;
    if (optionHelp) return requested.includes(extra) ? [{ action }] : [];
    return isProposed?.() === false ? [] : [{ action, kind: "optional" }];
  }),
];

import { existsSync } from "node:fs";
import { orUndefined } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { AGENTS, findAgent } from "../agents/index";
import { detectFolders } from "../agents/install/detect";
import type { Target } from "../agents/install/plan";
import { requireNoNewer } from "./app";
import { hookSetup } from "./hook-script";
import { connectFolder, connectionStatus, disconnectFolder } from "./managed-folders";
import { readRecord, updateRecord, type InstallRecord } from "./record";

/** One config folder of one agent. */
export interface Connection {
  agent: string;
  folder: string;
}

/** Every config folder that is found now or was connected earlier. Setup leaves alone those that have a `skipped`. */
export function findConnections(paths: Paths): (Connection & { skipped?: "disconnected" | "deleted" })[] {
  const { folders, disconnected } = readRecord(paths);
  return AGENTS.flatMap((agent) => {
    const recorded = folders[agent.name] ?? [];
    return [...new Set([...detectFolders(agent), ...recorded])].map((folder) => {
      const connection = { agent: agent.name, folder };
      if (disconnected?.[agent.name]?.includes(folder)) return { ...connection, skipped: "disconnected" };
      return recorded.includes(folder) && !existsSync(folder) ? { ...connection, skipped: "deleted" } : connection;
    });
  });
}

/** A connection in the form that the installer takes. */
export function targetOf(paths: Paths, { agent, folder }: Connection): Target {
  const { label, install: plan } = findAgent(agent);
  return { ...hookSetup(paths, agent), label, plan, folder };
}

/** A file that cannot be read counts as having none. */
export function hasHooks(paths: Paths, connection: Connection): boolean {
  const state = orUndefined(() => connectionStatus(targetOf(paths, connection)));
  return state === "current" || state === "outdated";
}

/** Puts a folder on one of the record's lists, or takes it off. */
const list = (paths: Paths, name: "folders" | "disconnected", { agent, folder }: Connection, isOn: boolean) =>
  updateRecord(paths, ({ [name]: lists = {} }) => {
    const others = (lists[agent] ?? []).filter((each) => each !== folder);
    return { [name]: { ...lists, [agent]: isOn ? [...others, folder] : others } };
  });

export function addHooks(paths: Paths, connection: Connection): string | void {
  const target = targetOf(paths, connection);
  requireNoNewer(paths);
  // The folder is recorded first, so that uninstall finds even a half-written plugin.
  list(paths, "folders", connection, true);
  list(paths, "disconnected", connection, false);
  return connectFolder(target);
}

export async function removeHooks(paths: Paths, connection: Connection, isForGood: boolean) {
  const target = targetOf(paths, connection);
  const remains = await disconnectFolder(target);
  // A folder in which something had to stay remains on record, so that a later uninstall looks there again.
  list(paths, "folders", connection, !!remains);
  if (isForGood) list(paths, "disconnected", connection, true);
  return remains;
}

/**
 * The guard's hook starts a process before each write, so it is installed only while the guard is on. This rewrites the
 * installs that differ in that alone. Any other is setup's to mend, since the user or another release has changed it.
 */
export function switchGuardHook(paths: Paths, connected: InstallRecord["folders"], isGuardOn: boolean): void {
  const targets = AGENTS.flatMap(({ name: agent }) =>
    (connected[agent] ?? []).map((folder) => targetOf(paths, { agent, folder })),
  );
  for (const target of targets) {
    const isCurrent = (isOn: boolean) =>
      orUndefined(() => connectionStatus({ ...target, isGuardOn: isOn })) === "current";
    if (!isCurrent(isGuardOn) && isCurrent(!isGuardOn)) connectFolder({ ...target, isGuardOn });
  }
}

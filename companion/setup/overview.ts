import { existsSync } from "node:fs";
import { orUndefined } from "../../shared/errors";
import type { FolderStatus, Overview } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { AGENTS } from "../agents/index";
import { describeExtra, isExtraOn } from "../agents/install/installer";
import { serverOf, topicOf } from "../alerts/phone/ntfy";
import { readRemotes } from "../remotes/list";
import { tilde } from "../system/files";
import { appStatus } from "./app";
import { companionStatus } from "./companion-process";
import { configFileOf } from "./config-file";
import { findConnections, targetOf } from "./connections";
import { diagnose } from "./doctor";
import { readEditors } from "./editors";
import { connectionStatus } from "./managed-folders";
import { findLink, proposeLink } from "./path-link";
import { PUBLIC_SERVER } from "./phone";
import { describeLink } from "./remotes";
import { loginService } from "./service";

/** All that Manage Beckon shows. A file that cannot be read counts as empty here, and is among the findings. */
export async function readOverview(paths: Paths): Promise<Overview> {
  const [status, findings, startsAtLogin, editors] = await Promise.all([
    companionStatus(paths),
    diagnose(paths),
    readLogin(paths),
    readEditors(paths).catch(() => []),
  ]);
  const folders = (orUndefined(() => findConnections(paths)) ?? []).map((each) => readFolder(paths, each));
  const link = findLink(paths) ?? (await proposeLink());
  const url = orUndefined(() => configFileOf(paths).read().config["phone.url"]);
  return {
    app: appStatus(paths),
    agents: AGENTS.map(({ name, label }) => ({ name, label, folders: folders.filter(({ agent }) => agent === name) })),
    editors,
    isRunning: !!status,
    startsAtLogin,
    link: link ? { path: link, exists: !!findLink(paths) } : undefined,
    remotes: (orUndefined(() => readRemotes(paths.remotes)) ?? []).map(({ name }) => {
      const known = status?.remotes.find((each) => each.name === name) ?? { connected: false };
      return { name, connected: known.connected, state: status ? describeLink(known) : "Beckon is not running" };
    }),
    phone: url ? { server: serverOf(url).replace(/\/$/, ""), topic: topicOf(url) } : { server: PUBLIC_SERVER },
    findings,
  };
}

async function readLogin(paths: Paths): Promise<boolean | undefined> {
  const { file, isAvailable, isEnabled } = loginService(paths);
  return (await isAvailable()) ? existsSync(file) && isEnabled() : undefined;
}

function readFolder(paths: Paths, { skipped, ...connection }: ReturnType<typeof findConnections>[0]): FolderStatus {
  const target = targetOf(paths, connection);
  const state = skipped ?? orUndefined(() => connectionStatus(target)) ?? "unreadable";
  const extras = (state === "current" ? (target.plan.extras ?? []) : []).flatMap((extra) => {
    const { name, title, benefit, isProposed } = extra;
    const isOn = isExtraOn(extra, target);
    const isOffered = isProposed?.() !== false && describeExtra(extra, target);
    return isOn || isOffered ? { extra: name, title, benefit, isOn } : [];
  });
  return { ...connection, shortFolder: tilde(connection.folder), state, extras };
}

// Config folders that something else manages: read-only ones, as Nix makes, and links into a dotfiles repository.
import { accessSync, constants, existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { BeckonError, orUndefined } from "../../shared/errors";
import { describeInstall, install, pathsWritten, statusOf, uninstall } from "../agents/install/installer";
import type { Target } from "../agents/install/plan";
import { LeftAlone } from "../system/editing/edit";
import { realPath, removeIfEmpty, removeTree, tilde } from "../system/files";

/** Where Beckon keeps its plugin for a read-only folder. The path is the same on each machine that shares dotfiles. */
const mirrorOf = (target: Target): Target => ({
  ...target,
  folder: join(target.paths.mirrors, tilde(target.folder).replace(/^~/, "")),
});

const ownPaths = ({ plan, folder }: Target) => (plan.own?.roots ?? []).map((root) => join(folder, root));

/** Whether the path, or the folder in which it would be made, is read-only. `access` alone would let root write. */
function isReadOnly(path: string): boolean {
  if (!existsSync(path)) return isReadOnly(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return !(statSync(path).mode & 0o222);
  } catch {
    return true;
  }
}

/** Home Manager can also make a writable folder in which each file is a link into its store. */
const hasReadOnlyPart = (path: string): boolean =>
  isReadOnly(path) ||
  (orUndefined(() => readdirSync(path, { recursive: true, encoding: "utf8" })) ?? []).some((part) =>
    isReadOnly(join(path, part)),
  );

const loadsMirror = (target: Target) => target.plan.own?.elsewhere?.isSet(target.folder, mirrorOf(target).folder);

const isMirrored = (target: Target) => ownPaths(target).some(hasReadOnlyPart) || loadsMirror(target);

/** As `statusOf`, which does not know of a plugin that the agent loads from the mirror. */
export const connectionStatus = (target: Target) => statusOf(loadsMirror(target) ? mirrorOf(target) : target);

export function describeConnecting(target: Target): string {
  const { plan, folder } = target;
  if (isMirrored(target)) return `${describeInstall(mirrorOf(target))} (${tilde(folder)} is managed elsewhere)`;
  return describeInstall(target) + describeLinks(pathsWritten(plan).map((path) => join(folder, path)));
}

/** Names the real place of each path that a link leads elsewhere, as an addition to a step's description. */
export function describeLinks(paths: string[]): string {
  // The home itself may be behind a link, which is no news.
  const realHome = realPath(homedir());
  const shorten = (path: string) => (path.startsWith(`${realHome}/`) ? `~${path.slice(realHome.length)}` : tilde(path));
  const linked = paths.filter((path) => shorten(realPath(path)) !== shorten(path));
  const real = linked.map((path) => shorten(realPath(path)));
  return real.length ? ` (through a link, into ${real.join(" and ")})` : "";
}

/** Where Beckon's own files cannot be written, it writes them in the mirror, and throws what is left for the user. */
export function connectFolder(target: Target): string | void {
  if (!isMirrored(target)) return install(target);
  const mirror = mirrorOf(target);
  install(mirror);
  if (connectionStatus(target) === "current") return;

  const own = ownPaths(target);
  const links = ownPaths(mirror).map((path, i) => `${tilde(own[i] ?? "")} -> ${tilde(path)}`);
  const { advice, snippet } = target.plan.own?.elsewhere?.explain(target.folder, mirror.folder) ?? {
    advice: "Add each link below where you manage that folder (in Home Manager, with mkOutOfStoreSymlink):",
    snippet: { file: tilde(target.folder), text: links.join("\n") },
  };
  const message = `${tilde(own.find(hasReadOnlyPart) ?? "")} was left as it is: that place is read-only.`;
  throw new LeftAlone(message, advice, snippet);
}

export async function disconnectFolder(target: Target) {
  const mirror = mirrorOf(target);
  const isPresent = (path: string) => orUndefined(() => lstatSync(path));
  const isStuck = (path: string) => isPresent(path) && (isReadOnly(dirname(path)) || hasReadOnlyPart(path));
  const stuck = ownPaths(target).filter(isStuck).map(tilde);
  if (stuck.length) {
    const remedy = `Take these out where you manage that folder, then try again:\n${stuck.join("\n")}`;
    throw new BeckonError("no-edit", `${stuck[0]} was left as it is: that place is read-only.`, remedy);
  }
  const remains = await uninstall(target);
  for (const path of ownPaths(mirror).filter(isPresent)) {
    removeTree(path);
    for (let folder = dirname(path); folder !== mirror.paths.home; folder = dirname(folder)) removeIfEmpty(folder);
  }
  return remains;
}

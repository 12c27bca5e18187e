import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { STARTED_BY } from "../../shared/environment";
import { BeckonError } from "../../shared/errors";
import { installedCopy } from "../../shared/installed";
import { defaultHome, type Paths } from "../../shared/paths";
import { RELEASE } from "../../shared/release";
import { shellCommand } from "../../shared/text";
import { terminalNotifier } from "../alerts/desktop/notifier";
import {
  makePrivateFolder,
  readText,
  removeIfEmpty,
  removeTree,
  tilde,
  toJson,
  writeAtomically,
} from "../system/files";
import { asset, BUNDLE, ENTRY, EXTENSION_SOURCE } from "../system/release";
import { hookScript, installHook } from "./hook-script";
import { readRecord, updateRecord } from "./record";

/** What lies beside the bundle. The Raycast extension brings only the first. */
const PARTS = ["assets", "store", "Beckon.alfredworkflow"];
const WARM_UP_MS = 5000;

/** Beckon's paths that hold someone else's files, as they can when BECKON_HOME is a folder of the user's. */
export function foreignParts({ home, app, hook, launcher, locks }: Paths): string[] {
  if (home === defaultHome()) return [];
  const mentions = (file: string) => statSync(file).isFile() && readText(file)?.includes("Beckon");
  const isOurs = {
    [app]: () => existsSync(join(app, ENTRY)),
    [hook]: () => mentions(hook),
    [launcher]: () => mentions(launcher),
    [locks]: () => readdirSync(locks).every((name) => /^\d+$/.test(name)),
  };
  return Object.entries(isOurs).flatMap(([part, test]) => (existsSync(part) && !test() ? [part] : []));
}

/** Of two installs the newer wins, so an older Beckon changes nothing that setup has written. */
export function requireNoNewer(paths: Paths): void {
  const { release, is } = installedCopy(paths) ?? {};
  if (is !== "newer") return;
  const remedy = `Use that one (${tilde(paths.launcher)}), or update this one. To go back to ${RELEASE}, uninstall it first.`;
  throw new BeckonError("newer-installed", `Beckon ${release} is installed, and this is ${RELEASE}.`, remedy);
}

/** Copies Beckon into its own folder, so that the clone or package can be deleted. */
export function installApp(paths: Paths): void {
  const [taken] = foreignParts(paths);
  if (taken)
    throw new BeckonError("taken", `${taken} is not Beckon's.`, {
      advice: "Give Beckon a folder of its own.",
      action: { name: "move-home" },
    });
  requireNoNewer(paths);
  makePrivateFolder(paths.home);
  const entry = join(paths.app, ENTRY);
  const isInstalledCopy = existsSync(entry) && realpathSync(entry) === realpathSync(BUNDLE);
  // The extension has fewer parts than the package, so it leaves a sound install of its own release in place.
  const hasNothingToAdd = !existsSync(EXTENSION_SOURCE) && appStatus(paths) === "current";
  if (!isInstalledCopy && !hasNothingToAdd) replaceApp(paths);
  installHook(paths);
  const values = { HOME: shellCommand(paths.home), NODE: shellCommand(chooseNode(paths)) };
  const template = readFileSync(asset("launcher.sh"), "utf8");
  const launcher = template.replace(/@(HOME|NODE)@/g, (_, name: keyof typeof values) => values[name]);
  writeAtomically(paths.launcher, launcher, 0o700);
  // Node fills the launcher's compile cache as a run ends, which for the companion would be too late.
  spawnSync(paths.launcher, ["--version"], { stdio: "ignore", timeout: WARM_UP_MS });
}

/** An update from Raycast keeps the launcher's Node while that exists: macOS may have tied its permissions to it. */
function chooseNode({ launcher }: Paths): string {
  if (!process.env[STARTED_BY]) return process.execPath;
  const quoted = /^node=(.+)/m.exec(readText(launcher) ?? "")?.[1];
  const recorded = quoted?.replace(/\\(.)|'/g, "$1");
  return recorded && existsSync(recorded) ? recorded : process.execPath;
}

export function appStatus(paths: Paths): "current" | "outdated" | "missing" {
  const hook = readText(paths.hook);
  const { is } = installedCopy(paths) ?? {};
  if (!hook || !is || !existsSync(join(paths.app, ENTRY))) return "missing";
  return is === "newer" || (is === "same" && hook === hookScript()) ? "current" : "outdated";
}

/** The old copy goes only once the new one is whole. */
function replaceApp({ app, extensionSource }: Paths): void {
  const draft = `${app}.new`;
  const old = `${app}.old`;
  removeTree(draft);
  removeTree(old);
  copyApp(draft);
  if (existsSync(extensionSource)) renameSync(extensionSource, join(draft, relative(app, extensionSource)));
  if (existsSync(app)) renameSync(app, old);
  renameSync(draft, app);
  removeTree(old);
}

/** Lays this Beckon out in a folder as it is installed. */
export function copyApp(folder: string): void {
  const entry = join(folder, ENTRY);
  cpSync(BUNDLE, entry);
  for (const part of PARTS) {
    const source = join(dirname(BUNDLE), part);
    if (existsSync(source)) cpSync(source, join(dirname(entry), part), { recursive: true });
  }
  writeAtomically(join(folder, "package.json"), toJson({ name: "beckon", version: RELEASE, type: "commonjs" }));
  // An extension's archive may not keep the mode of a program.
  const notifier = terminalNotifier(folder);
  if (notifier.startsWith(folder)) chmodSync(notifier, 0o755);
}

/** Removes Beckon's files by name, because BECKON_HOME may hold other things. Returns a remark on what stays. */
export function removeApp(paths: Paths, purge: boolean): string | undefined {
  const { folders, disconnected, made = [] } = readRecord(paths);
  const foreign = foreignParts(paths);
  const parts = [paths.app, paths.hook, paths.launcher, paths.socket, paths.locks, paths.setupLock, paths.install];
  parts.filter((part) => !foreign.includes(part)).forEach(removeTree);
  if (purge) [paths.backups, ...storedFiles(paths)].forEach(removeTree);
  else if ([folders, disconnected ?? {}].flatMap(Object.values).flat().length)
    updateRecord(paths, () => ({ folders, disconnected }));
  [...made, dirname(paths.launcher), paths.runs, dirname(paths.backups), paths.home].forEach(removeIfEmpty);

  if (!existsSync(paths.home)) return undefined;
  return purge
    ? `${tilde(paths.home)} stays: it holds files that are not Beckon's.`
    : `Your settings, the state and the log stay in ${tilde(paths.home)}.`;
}

/** The settings, state and log files, with their journal and their .old, .tmp and .unread copies. */
function storedFiles({ home, config, endpoint, remotes, state, log }: Paths): string[] {
  const isOurs = (file: string) =>
    [config, endpoint, remotes, state, log].includes(file.replace(/\.(old|journal)$|\.\d+\.(tmp|unread)$/, ""));
  return readdirSync(home)
    .map((name) => join(home, name))
    .filter(isOurs);
}

import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, realpathSync, renameSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import * as z from "zod";
import { files } from "../../package.json";
import { BeckonError } from "../../shared/errors";
import { installedCopy } from "../../shared/installed";
import { defaultHome, type Paths } from "../../shared/paths";
import { RELEASE } from "../../shared/release";
import { shellCommand } from "../../shared/text";
import { terminalNotifier } from "../alerts/desktop/notifier";
import { storeCompiled } from "../system/compiled";
import { makePrivateFolder, readText, removeTree, tilde, toJson, writeAtomically } from "../system/files";
import { asset, ASSETS, ENTRY, IS_CARRIED, PACKAGE_ROOT } from "../system/release";
import { hookScript, installHook } from "./hook-script";

const BUNDLES = files.filter((file) => file.endsWith(".js"));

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
  const remedy = `Use that one, as \`${tilde(paths.launcher)}\`. To go back to ${RELEASE}, uninstall it first.`;
  throw new BeckonError("newer-installed", `Beckon ${release} is installed, and this is ${RELEASE}.`, remedy);
}

/** Copies Beckon into its own folder, so that the clone or package can be deleted. */
export function installApp(paths: Paths): void {
  const [taken] = foreignParts(paths);
  if (taken) throw new BeckonError("taken", `${taken} is not Beckon's.`, "Set BECKON_HOME to a folder of its own.");
  requireNoNewer(paths);
  makePrivateFolder(paths.home);
  const isInstalledCopy = existsSync(paths.app) && realpathSync(paths.app) === realpathSync(PACKAGE_ROOT);
  // The extension's copy cannot import itself again, so it does not replace a whole install of its own release.
  if (!isInstalledCopy && !(IS_CARRIED && appStatus(paths) === "current")) replaceApp(paths);
  installHook(paths);
  const values = { HOME: shellCommand(paths.home), NODE: shellCommand(chooseNode(paths)) };
  const template = readFileSync(asset("launcher.sh"), "utf8");
  const launcher = template.replace(/@(HOME|NODE)@/g, (_, name: keyof typeof values) => values[name]);
  writeAtomically(paths.launcher, launcher, 0o700);
}

/** An update from Raycast keeps the launcher's Node while that exists: macOS may have tied its permissions to it. */
function chooseNode({ launcher }: Paths): string {
  const quoted = IS_CARRIED ? /^node=(.+)/m.exec(readText(launcher) ?? "")?.[1] : undefined;
  const recorded = quoted?.replace(/\\(.)|'/g, "$1");
  return recorded && existsSync(recorded) ? recorded : process.execPath;
}

export function appStatus(paths: Paths): "current" | "outdated" | "missing" {
  const [hook, { is } = {}] = [readText(paths.hook), installedCopy(paths)];
  const hasCarried = existsSync(join(paths.app, "dist", "assets"));
  const bundles = hasCarried ? [ENTRY] : BUNDLES;
  if (!hook || !is || !bundles.every((bundle) => existsSync(join(paths.app, bundle)))) return "missing";
  if (is === "newer") return "current";
  // The two layouts of one release are as good as each other.
  const own = (bundle: string) => (IS_CARRIED ? __filename : join(PACKAGE_ROOT, bundle));
  const isSame = (bundle: string) =>
    hasCarried !== IS_CARRIED || readText(join(paths.app, bundle)) === readText(own(bundle));
  return is === "same" && bundles.every(isSame) && hook === hookScript() ? "current" : "outdated";
}

/** The old copy goes only once the new one is whole. */
function replaceApp({ app, extensionSource }: Paths): void {
  const [draft, old] = [`${app}.new`, `${app}.old`];
  [draft, old].forEach(removeTree);
  copyApp(draft);
  if (!IS_CARRIED) storeCompiled(join(draft, "dist"), join(app, "dist"));
  if (existsSync(extensionSource)) renameSync(extensionSource, join(draft, relative(app, extensionSource)));
  if (existsSync(app)) renameSync(app, old);
  renameSync(draft, app);
  removeTree(old);
}

/** Copies the files of the npm package and its dependencies, or the extension's bundle and its assets. */
export function copyApp(folder: string): void {
  const copy = (from: string, to: string) => cpSync(from, join(folder, to), { recursive: true });
  if (!IS_CARRIED) {
    for (const part of ["package.json", ...files]) copy(join(PACKAGE_ROOT, part), part);
    return copyDependencies(PACKAGE_ROOT, folder);
  }
  copy(__filename, ENTRY);
  if (existsSync(`${__filename}.map`)) copy(`${__filename}.map`, `${ENTRY}.map`);
  copy(ASSETS, join("dist", "assets"));
  writeAtomically(join(folder, "package.json"), toJson({ name: "beckon", version: RELEASE, type: "commonjs" }));
  // An extension's archive may not keep the mode of a program.
  const notifier = terminalNotifier(folder);
  if (notifier.startsWith(folder)) chmodSync(notifier, 0o755);
}

const manifest = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });

/** Copies what could not be bundled, from wherever the package manager put it. */
function copyDependencies(from: string, to: string): void {
  const file = join(from, "package.json");
  for (const name of Object.keys(manifest.parse(JSON.parse(readFileSync(file, "utf8"))).dependencies)) {
    const found = createRequire(file)
      .resolve.paths(name)
      ?.map((folder) => join(folder, name))
      .find(existsSync);
    if (!found) throw new Error(`The package ${name} is missing from this copy of Beckon. Install Beckon again.`);
    const [source, target] = [realpathSync(found), join(to, "node_modules", name)];
    cpSync(source, target, { recursive: true, filter: (path) => path !== join(source, "node_modules") });
    copyDependencies(source, target);
  }
}

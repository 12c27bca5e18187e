import { spawn } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { BeckonError } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { excerpt } from "../../shared/text";
import { removeTree } from "../system/files";
import { isRunning, RAYCAST_APPS } from "../system/mac-apps";
import { becomesTrue } from "../system/wait";
import { BUNDLE, EXTENSION_SOURCE } from "../system/release";
import { run, searchPath } from "../system/run";

const DOWNLOAD_MS = 300_000;
const LAUNCH_MS = 15_000;
const BUILD_MS = 120_000;
/** `ray` tells Raycast of a build a moment after printing that it is done. */
const HANDOVER_MS = 1500;
/** How `ray` begins a line that reports an error. The next line gives the details. */
const ERROR_MARK = /^\W*error +- /;

/** The folder of a git clone, if Beckon runs from one. */
const CLONE = dirname(dirname(BUNDLE));
const RAY = join("node_modules", "@raycast", "api", "bin", "run.js");

export function findRaycast(chosen = process.env.BECKON_RAYCAST): string | undefined {
  const usual = ["/Applications", join(homedir(), "Applications")].flatMap((folder) =>
    RAYCAST_APPS.map(({ name }) => join(folder, `${name}.app`)),
  );
  return (chosen ? [chosen] : usual).find(existsSync);
}

/** A git clone has Raycast's build tool among its packages. An installed copy of Beckon does not. */
export const needsDownload = (): boolean => !existsSync(join(CLONE, RAY));

/** Builds in Beckon's home, since the package may be read-only. Returns the name of the Raycast that imported it. */
export async function importExtension(raycast: string, { extensionSource: build }: Paths): Promise<string> {
  removeTree(build);
  cpSync(EXTENSION_SOURCE, build, { recursive: true });
  try {
    if (needsDownload()) await download(build);
    else symlinkSync(join(CLONE, "node_modules"), join(build, "node_modules"));
    const name = await startRaycast(raycast);
    await develop(build);
    return name;
  } finally {
    // Raycast records the folder that it was given, so the source stays. Only the build needed the packages.
    removeTree(join(build, "node_modules"));
  }
}

/** Starts Raycast unless a release or a beta is running. If both run, `ray` hands the extension to the beta. */
async function startRaycast(raycast: string): Promise<string> {
  const ask = () => Promise.all(RAYCAST_APPS.map(({ bundleId }) => isRunning(bundleId)));
  if (!(await ask()).includes(true)) {
    await run("open", ["-g", "-a", raycast], { timeoutMs: LAUNCH_MS });
    await becomesTrue(async () => (await ask()).some((runs) => runs !== false), LAUNCH_MS, 250);
  }
  return RAYCAST_APPS[(await ask()).lastIndexOf(true)]?.name ?? "Raycast";
}

async function download(build: string): Promise<void> {
  const args = [
    "ci",
    "--omit=dev",
    "--global=false",
    "--prefix",
    build,
    "--ignore-scripts",
    "--no-audit",
    "--loglevel=error",
  ];
  const env = { PATH: searchPath(dirname(process.execPath)) };
  const outcome = await run("npm", args, { env, timeoutMs: DOWNLOAD_MS });
  if (!outcome.ok) throw failure(outcome.error);
}

/**
 * Only `ray develop` tells Raycast about a local extension. It never exits, not even when the build fails or Raycast
 * cannot be told, so its output decides. The extension stays once it is stopped.
 */
async function develop(build: string): Promise<void> {
  const child = spawn(process.execPath, [join(build, RAY), "develop"], {
    cwd: build,
    stdio: ["ignore", "pipe", "pipe"],
    timeout: BUILD_MS,
  });
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  const lines: string[] = [];
  const findError = () => lines.findIndex((line) => ERROR_MARK.test(line));
  let isBuilt = false;

  await new Promise((stop) => {
    void exited.then(stop);
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        lines.push(stripVTControlCharacters(line));
        isBuilt ||= line.includes("built extension successfully");
        if (isBuilt || findError() >= 0) setTimeout(stop, HANDOVER_MS);
      });
    }
  });
  child.kill("SIGINT");
  await exited;
  // A log reader that `ray` started may still hold the pipes.
  for (const stream of [child.stdout, child.stderr]) stream.destroy();

  const errorAt = findError();
  if (errorAt >= 0) {
    const report = lines.slice(errorAt, errorAt + 2).join(" ");
    throw failure(excerpt(report.replace(ERROR_MARK, ""), 300));
  }
  if (!isBuilt) throw failure(excerpt(lines.slice(-3).join(" "), 300) || "its build did not finish");
  if (lines.some((line) => line.includes("Raycast is not running")))
    throw failure("Raycast is not running", "Start Raycast.");
}

const failure = (cause: string, advice = "Mend that.") =>
  new BeckonError("no-import", `The extension was not imported into Raycast: ${cause}.`, {
    advice,
    action: { name: "set-up" },
  });

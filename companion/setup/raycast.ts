import { spawn } from "node:child_process";
import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { dependencies } from "../../extension/package.json";
import { BeckonError } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { RELEASE } from "../../shared/release";
import { excerpt } from "../../shared/text";
import { toJson, writeAtomically } from "../system/files";
import { asset, PACKAGE_ROOT } from "../system/release";
import { run, searchPath } from "../system/run";

const DOWNLOAD_MS = 300_000;
const BUILD_MS = 120_000;
/** `ray` tells Raycast of a build a moment after printing that it is done. */
const HANDOVER_MS = 1500;

const RAY = join("node_modules", "@raycast", "api", "bin", "run.js");

export function findRaycast(chosen = process.env.BECKON_RAYCAST): string | undefined {
  const usual = ["/Applications", join(homedir(), "Applications")].flatMap((folder) =>
    ["Raycast.app", "Raycast Beta.app"].map((app) => join(folder, app)),
  );
  return (chosen ? [chosen] : usual).find(existsSync);
}

/** A clone has Raycast's build tool. A package has only the source. */
export const needsDownload = (): boolean => !existsSync(join(PACKAGE_ROOT, RAY));

/** Builds in a folder of its own, since a package's may be read-only. */
export async function importExtension(raycast: string, paths: Paths): Promise<void> {
  const build = join(paths.app, "build");
  const clear = () => rmSync(build, { recursive: true, force: true });
  const copy = (from: string, to: string) => cpSync(from, join(build, to), { recursive: true });
  clear();
  try {
    for (const part of [
      "shared",
      "tsconfig.json",
      "extension/package.json",
      "extension/tsconfig.json",
      "extension/src",
    ])
      copy(join(PACKAGE_ROOT, part), part);
    copy(asset("icons"), "extension/assets");
    writeAtomically(join(build, "package.json"), toJson({ private: true, version: RELEASE, dependencies }));
    if (needsDownload()) await download(build);
    else symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(build, "node_modules"));
    await run("open", ["-g", "-a", raycast], { timeoutMs: 15_000 });
    await develop(build);
  } finally {
    clear();
  }
}

async function download(build: string): Promise<void> {
  const args = ["install", "--global=false", "--prefix", build, "--ignore-scripts", "--no-audit", "--loglevel=error"];
  const env = { PATH: searchPath(dirname(process.execPath)) };
  const outcome = await run("npm", args, { env, timeoutMs: DOWNLOAD_MS });
  if (!outcome.ok) throw failure(outcome.error);
}

/** Only `ray develop` tells Raycast about a local extension. It never exits, and the extension stays once it is stopped. */
async function develop(build: string): Promise<void> {
  const child = spawn(process.execPath, [join(build, RAY), "develop"], {
    cwd: join(build, "extension"),
    stdio: ["ignore", "pipe", "pipe"],
    timeout: BUILD_MS,
  });
  const exited = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  let output = "";
  const built = new Promise<true>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on(
        "data",
        (chunk: Buffer) => (output += String(chunk)).includes("built extension successfully") && resolve(true),
      );
    }
  });
  if ((await Promise.race([built, exited])) !== true)
    throw failure(excerpt(stripVTControlCharacters(output).slice(-300), 300));
  await sleep(HANDOVER_MS);
  child.kill("SIGINT");
  await exited;
  // A log reader that `ray` started may still hold the pipes.
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
}

const failure = (cause: string) =>
  new BeckonError(
    "no-import",
    `The extension was not imported into Raycast: ${cause}.`,
    "Mend that, and run `beckon setup` again.",
  );

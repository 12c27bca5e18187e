import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { PACKAGE_ROOT } from "../system/release";
import { run } from "../system/run";

const BUILD_MS = 120_000;
/** `ray` tells Raycast of a build a moment after printing that it is done. */
const HANDOVER_MS = 1500;

export function findRaycast(chosen = process.env.BECKON_RAYCAST): string | undefined {
  const usual = ["/Applications", join(homedir(), "Applications")].flatMap((folder) =>
    ["Raycast.app", "Raycast Beta.app"].map((app) => join(folder, app)),
  );
  return (chosen ? [chosen] : usual).find(existsSync);
}

/** Only `ray develop` tells Raycast about a local extension. It never exits, and the extension stays once it is stopped. */
export async function importExtension(raycast: string): Promise<void> {
  const ray = join(PACKAGE_ROOT, "node_modules", "@raycast", "api", "bin", "run.js");
  const prepare = join(PACKAGE_ROOT, "scripts", "prepare-extension.mjs");
  if (![ray, prepare].every(existsSync)) throw failure("this copy of Beckon does not hold its source");

  await run("open", ["-g", "-a", raycast], { timeoutMs: 15_000 });
  const prepared = await run(process.execPath, [prepare], { timeoutMs: 15_000 });
  if (!prepared.ok) throw failure(prepared.error);

  const child = spawn(process.execPath, [ray, "develop"], {
    cwd: join(PACKAGE_ROOT, "extension"),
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
    "Run `npm start` in a clone of Beckon.",
  );

import { existsSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { BeckonError } from "../../../shared/errors";
import { parseJson, withoutBom } from "../../../shared/text";
import { readText, removeIfEmpty, toJson, writeAtomically } from "../../system/files";
import { pidExists, readProcessTable } from "../../system/processes";
import { statusOf } from "../install/installer";
import type { HookSetup } from "../install/plan";
import { defaultFolder, hookTable, install } from "./install";

const settings = z.looseObject({ hooks: z.record(z.string(), z.array(z.unknown())).default({}) });

/** The value of --settings is JSON, or the name of a file. */
function readSettings(value: string) {
  const json = value.trimStart().startsWith("{") ? value : (readText(value) ?? "");
  return settings.safeParse(parseJson(withoutBom(json))).data;
}

/** The arguments that give one session Beckon's hooks. With the plugin installed it has them already. */
export function prepareRun(args: string[], setup: HookSetup): string[] {
  const folder = resolve(install.chosenFolder() || defaultFolder());
  if (statusOf({ ...setup, folder, plan: install, label: "Claude Code" }) !== "missing") return args;

  // Claude Code takes one --settings, so the user's own is merged in.
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = options.findLastIndex((arg) => /^--settings(=|$)/.test(arg));
  const isJoined = args[at]?.includes("=");
  const given = isJoined ? args[at]?.slice("--settings=".length) : args[at + 1];
  const own = readSettings(at < 0 ? "{}" : (given ?? ""));
  if (!own) {
    const remedy = "Check the value of --settings.";
    throw new BeckonError("usage", "--settings is neither a JSON object nor a file that holds one.", remedy);
  }

  for (const [event, groups] of Object.entries(hookTable(setup)))
    own.hooks[event] = [...(own.hooks[event] ?? []), ...groups];
  const file = join(setup.paths.runs, `${process.pid}.json`);
  writeAtomically(file, toJson(own));
  return ["--settings", file, ...(at < 0 ? args : args.toSpliced(at, isJoined ? 1 : 2))];
}

/** Removes the settings files that no live process uses. A session sent to the background outlives `beckon run`. */
export async function sweepRuns({ paths }: HookSetup): Promise<void> {
  const table = readProcessTable();
  const agents = existsSync(paths.runs) ? await table.find(/^(claude|node|\d+\.\d+)/) : undefined;
  if (!agents) return;
  const inUse = (await Promise.all(agents.map(({ pid }) => table.args(pid)))).flat().join(" ");
  for (const name of readdirSync(paths.runs)) {
    const file = join(paths.runs, name);
    const owner = parseInt(name);
    if (!inUse.includes(file) && (owner === process.pid || !pidExists(owner))) rmSync(file, { force: true });
  }
  removeIfEmpty(paths.runs);
}

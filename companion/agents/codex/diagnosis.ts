import { userInfo } from "node:os";
import { basename, join } from "node:path";
import * as z from "zod";
import { messageOf, orUndefined } from "../../../shared/errors";
import { excerpt } from "../../../shared/text";
import { problem, type Advice } from "../../system/advice";
import { readUsersFile } from "../../system/editing/edit";
import { realPath, tilde } from "../../system/files";
import { run } from "../../system/run";
import { ASK_ADMINISTRATOR } from "../install/diagnosis";
import type { Entry } from "../install/hooks-file";
import type { AgentConfigFolder } from "../install/plan";
import { lenient, text } from "../kit/fields";
import { realWorld } from "../world";
import { configFile, readSettings } from "./config";
import { connectToDaemon } from "./rpc";

export const HOOKS_FILE = "hooks.json";
export const HOW_TO_TRUST = `Start Codex and choose "Trust all and continue", or review Beckon's hooks with /hooks.`;

const FOR_PANELS = "Codex's panel in an editor never asks, so run `codex` once in a terminal, then reload the editor.";

const REMEDIES = {
  untrusted: `${HOW_TO_TRUST} ${FOR_PANELS}`,
  "switched off": "In Codex, switch them on with /hooks.",
};
type Fault = keyof typeof REMEDIES;

const listedHook = z.object({ command: text, trustStatus: z.string(), enabled: z.boolean().default(true) });
const listing = z.object({ data: z.array(z.object({ hooks: z.array(listedHook) })) });

const policy = z.object({ requirements: lenient(z.object({ allowManagedHooksOnly: lenient(z.boolean()) })) });

export async function diagnose(configFolder: AgentConfigFolder, entries: Entry[]): Promise<Advice[]> {
  return entries.length ? [...(await checkTrust(configFolder, entries)), ...(await checkShell())] : [];
}

/** Asks the daemon which hooks are trusted. Without one, config.toml shows which positions were ever trusted. */
async function checkTrust(configFolder: AgentConfigFolder, entries: Entry[]): Promise<Advice[]> {
  const file = join(configFolder.folder, HOOKS_FILE);
  const config = configFile(configFolder);
  let settings: ReturnType<typeof readSettings>;
  try {
    settings = readSettings(readUsersFile(config));
  } catch (error) {
    return [problem(`${tilde(config)} cannot be read: ${messageOf(error)}.`, "Mend the file.")];
  }
  if (settings.features?.hooks === false)
    return [problem(`${tilde(config)} turns Codex's hooks off.`, "Remove `hooks = false` from [features].")];

  const daemon = await connectToDaemon(realWorld, configFolder.folder);
  const listed = (await daemon?.call("hooks/list", { cwds: [configFolder.folder] }, listing))?.data[0]?.hooks;
  const { requirements } = (await daemon?.call("configRequirements/read", {}, policy)) ?? {};
  daemon?.close();
  if (requirements?.allowManagedHooksOnly)
    return [problem("Your organization's allowManagedHooksOnly makes Codex skip Beckon's hooks.", ASK_ADMINISTRATOR)];

  function faultOf({ event, position }: Entry): Fault | undefined {
    const live = listed?.find(({ command }) => command === configFolder.command(event));
    const suffix = [event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...position].join(":");
    const stored = [file, realPath(file)].map((path) => settings.hooks?.state?.[`${path}:${suffix}`]).find(Boolean);
    if ((live ?? stored)?.enabled === false) return "switched off";
    const isTrusted = live ? live.trustStatus === "trusted" : !!stored?.trusted_hash;
    return isTrusted ? undefined : "untrusted";
  }

  return Object.entries(REMEDIES).flatMap(([fault, remedy]) => {
    const events = entries.filter((entry) => faultOf(entry) === fault).map(({ event }) => event);
    const which = events.length === entries.length ? "Beckon's hooks" : `Beckon's hooks for ${events.join(", ")}`;
    return events.length
      ? problem(`${which} are ${fault} in ${tilde(configFolder.folder)}, so Codex skips them.`, remedy)
      : [];
  });
}

/** Codex runs hooks in the account's shell, and takes whatever that prints for the hook's output. */
async function checkShell(): Promise<Advice[]> {
  const login = orUndefined(() => userInfo().shell) ?? "";
  const shell = /^(ba|z)?sh$/.test(basename(login)) ? login : "bash";
  // With a socket for its input, bash takes itself for a remote shell and reads other files.
  const outcome = await run("/bin/sh", ["-c", 'exec "$0" -c : </dev/null', shell]);
  if (!outcome.ok || !outcome.stdout.trim()) return [];
  const message = `Your login shell, ${shell}, prints "${excerpt(outcome.stdout, 60)}" when it starts. Codex takes that for a hook's output, and shows errors.`;
  return [problem(message, "Move what prints it from ~/.zshenv or $BASH_ENV to ~/.zshrc or ~/.bashrc.")];
}

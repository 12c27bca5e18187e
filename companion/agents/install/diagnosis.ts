import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { orUndefined } from "../../../shared/errors";
import { fieldsOf } from "../../../shared/text";
import { problem, type Advice } from "../../system/advice";
import { readUsersFile } from "../../system/editing/edit";
import { tilde } from "../../system/files";
import { hooksIn } from "./installer";
import type { Switch, Target } from "./plan";

export const ASK_ADMINISTRATOR = "Ask your administrator to allow your own hooks.";

/** Finds what gets in Beckon's way in an agent's settings. */
export async function diagnoseSettings(target: Target): Promise<Advice[]> {
  const { switches = [], policy, diagnose } = target.plan;
  const inFolder = switches.map((each) => ({ ...each, file: join(target.folder, each.file) }));
  return [
    ...inFolder.filter(turnsHooksOff).map((each) => explain(each, "Remove that setting.")),
    ...(policy ? diagnosePolicy(policy.paths, policy.settings) : []),
    ...((await diagnose?.(target, hooksIn(target)?.entries() ?? [])) ?? []),
  ];
}

/** The problems in an organization's settings files, which a user cannot change. A folder stands for its JSON files. */
export function diagnosePolicy(paths: string[], settings: string[]): Advice[] {
  const filesIn = (path: string) =>
    orUndefined(() => readdirSync(path).flatMap((name) => (name.endsWith(".json") ? join(path, name) : []))) ?? [path];
  return paths
    .flatMap(filesIn)
    .flatMap((file) => settings.map((setting) => ({ file, setting })))
    .filter(turnsHooksOff)
    .map((each) => explain(each, ASK_ADMINISTRATOR));
}

function turnsHooksOff({ file, setting, turnsOff = (value) => value === true }: Switch): boolean {
  const settings = fieldsOf(orUndefined((): unknown => parse(readUsersFile(file))));
  return turnsOff(settings[setting]);
}

const explain = ({ file, setting }: Switch, remedy: string) =>
  problem(`${setting} in ${tilde(file)} turns Beckon's hooks off.`, remedy);

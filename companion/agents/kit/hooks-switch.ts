import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { orUndefined } from "../../../shared/errors";
import { fieldsOf } from "../../../shared/text";
import { readUsersFile } from "../../system/editing/edit";
import { tilde } from "../../system/files";
import { problem, type Advice } from "../installer";

/** A problem if this top-level setting is true in a JSON file, which may have comments. */
export function diagnoseHooksSwitch(file: string, setting: string): Advice[] {
  const settings = fieldsOf(orUndefined((): unknown => parse(readUsersFile(file))));
  if (settings[setting] !== true) return [];
  return [problem(`${setting} in ${tilde(file)} turns Beckon's hooks off.`, "Remove that setting.")];
}

/** The problems in an organization's settings files, which a user cannot change. A folder stands for its JSON files. */
export function diagnosePolicy(paths: string[], settings: string[]): Advice[] {
  const filesIn = (path: string) =>
    orUndefined(() => readdirSync(path).flatMap((name) => (name.endsWith(".json") ? join(path, name) : []))) ?? [path];
  return paths
    .flatMap(filesIn)
    .flatMap((file) => settings.flatMap((setting) => diagnoseHooksSwitch(file, setting)))
    .map((found) => ({ ...found, remedy: ASK_ADMINISTRATOR }));
}

export const ASK_ADMINISTRATOR = "Ask your administrator to allow your own hooks.";

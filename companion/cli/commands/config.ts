import { BeckonError } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import { toKey } from "../../config/file";
import { DEFAULTS, KEYS, SETTINGS, type Config, type Key } from "../../config/settings";
import { configFileOf } from "../../setup/config-file";
import { print, printProblem } from "../output";

export const SETTINGS_HELP = [
  "\nSettings, with their defaults:",
  ...KEYS.map((key) => `  ${key.padEnd(25)}${String(DEFAULTS[key]).padEnd(9)}${SETTINGS[key].description}`),
].join("\n");

export function getConfig(name?: string): void {
  const key = name === undefined ? undefined : toKey(name);
  const { config, problem } = configFileOf(beckonPaths()).read();
  if (problem) printProblem(BeckonError.from(problem));
  print(key ? String(config[key]) : KEYS.map((each) => show(each, config[each])).join("\n"));
}

export function setConfig(name: string, value: string): void {
  const key = toKey(name);
  print(show(key, configFileOf(beckonPaths()).write(key, value)));
}

/** The whole list gets pasted into bug reports, so a secret is printed only when it is asked for by name. */
const show = (key: Key, value: Config[Key]) =>
  `${key} = ${value && (key === "phone.url" || key === "phone.token") ? "(hidden)" : value}`;

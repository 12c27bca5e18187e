import { beckonPaths } from "../../../shared/paths";
import { readConfig, toKey, writeSetting } from "../../system/config";
import { DEFAULTS, KEYS, SETTINGS } from "../../system/keys";
import { print } from "../output";

export const SETTINGS_HELP = [
  "\nSettings, with their defaults:",
  ...KEYS.map((key) => `  ${key.padEnd(25)}${String(DEFAULTS[key]).padEnd(9)}${SETTINGS[key].description}`),
].join("\n");

export function getConfig(name?: string): void {
  const key = name === undefined ? undefined : toKey(name);
  const { config } = readConfig(beckonPaths().config);
  print(key ? String(config[key]) : KEYS.map((each) => `${each} = ${config[each]}`).join("\n"));
}

export function setConfig(name: string, value: string): void {
  print(`${name} = ${writeSetting(beckonPaths().config, toKey(name), value)}`);
}

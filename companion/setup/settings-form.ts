import { toProblem } from "../../shared/errors";
import type { Setting } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { toKey } from "../config/file";
import { DEFAULTS, KEYS, SETTINGS } from "../config/settings";
import { configFileOf } from "./config-file";

export function describeSettings(paths: Paths): Setting[] {
  const file = configFileOf(paths);
  const { config } = file.read();
  return KEYS.map((key) => {
    const value = config[key];
    const common = { key, default: DEFAULTS[key], description: SETTINGS[key].description ?? "", value };
    if (key === "phone.token") return { ...common, type: "secret", value: !!value };
    if (key === "terminal") return { ...common, type: "choice", choices: file.terminalChoices };
    if (typeof value === "boolean") return { ...common, type: "switch" };
    return { ...common, type: typeof value === "number" ? "number" : "text" };
  });
}

/** Changes all of the values or none. Returns those that were refused, each with what it must be. */
export function changeSettings(paths: Paths, values: Record<string, string>): { key: string; error: string }[] {
  const file = configFileOf(paths);
  const changes = Object.entries(values).map(([name, input]) => ({ key: toKey(name), input }));
  const refused = changes.flatMap(({ key, input }) => {
    try {
      file.check(key, input);
      return [];
    } catch (error) {
      return { key, error: toProblem(error).remedy };
    }
  });
  if (!refused.length) for (const { key, input } of changes) file.write(key, input);
  return refused;
}

import { realpathSync } from "node:fs";
import { orUndefined, toProblem } from "../../shared/errors";
import { createAlarm, systemClock } from "../system/clock";
import type { Problems } from "../system/problems";
import { createTopic } from "../system/topic";
import { watchFile } from "../system/watch";
import type { ConfigFile } from "./file";
import { DEFAULTS, WHEN_IN_DOUBT, type Config } from "./settings";

/** The delay before a reload. An editor may empty or remove the file while saving. */
const SAVE_MS = 100;

/** Keeps the settings in step with the config file. */
export function followConfig(configFile: ConfigFile, problems: Problems, signal: AbortSignal) {
  const { file } = configFile;
  const changes = createTopic();
  const watched = new Set<string>();
  const loadAfter = createAlarm(systemClock, signal, load);
  let config = DEFAULTS;

  function watch(path: string) {
    if (watched.has(path)) return;
    watched.add(path);
    watchFile(path, () => loadAfter(SAVE_MS), signal);
  }

  function load() {
    const before = JSON.stringify(config);
    const reading = readOrBeWary(configFile, config);
    config = reading.config;
    problems.set("config", reading.problem);
    // The file may be a link into a repository of dotfiles.
    watch(orUndefined(() => realpathSync(file)) ?? file);
    if (JSON.stringify(config) !== before) changes.publish();
  }

  watch(file);
  load();
  return { config: () => config, onChange: changes.subscribe };
}

/** Never throws. The edit that broke a file may have turned something off, so the last good settings are not enough. */
export function readOrBeWary({ read }: ConfigFile, lastGood: Config = DEFAULTS): ReturnType<typeof read> {
  try {
    return read();
  } catch (error) {
    const problem = toProblem(error);
    const message = `${problem.message} Until it is mended, text in banners, replies and the phone are off.`;
    return { config: { ...lastGood, ...WHEN_IN_DOUBT }, unknownKeys: [], problem: { ...problem, message } };
  }
}

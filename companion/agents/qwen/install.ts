import { homedir } from "node:os";
import { join } from "node:path";
import type { InstallPlan } from "../install/plan";
import { EVENTS } from "./payload";

export const install: InstallPlan = {
  usualFolder: () => join(homedir(), ".qwen"),
  chosenFolder: () => process.env.QWEN_HOME,
  // Every version reads a timeout of 1000 or more as milliseconds. Only newer ones read a smaller one as seconds.
  hooks: { file: "settings.json", comments: true, events: EVENTS, fields: { name: "beckon", timeout: 5000 } },
  afterInstall: "Restart any Qwen Code session that is already running.",
  switches: [{ file: "settings.json", setting: "disableAllHooks" }],
};

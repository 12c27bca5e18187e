import { homedir } from "node:os";
import { join } from "node:path";
import { fieldsOf } from "../../../shared/text";
import type { InstallPlan } from "../install/plan";
import { EVENTS } from "./payload";

export const install: InstallPlan = {
  usualFolder: () => join(homedir(), ".gemini"),
  chosenFolder: () => process.env.GEMINI_CLI_HOME && join(process.env.GEMINI_CLI_HOME, ".gemini"),
  // The timeout is in milliseconds. Without a name, Gemini CLI shows a hook's whole command while it runs.
  hooks: { file: "settings.json", comments: true, events: EVENTS, fields: { name: "beckon", timeout: 5000 } },
  afterInstall: "Restart any Gemini CLI session that is already running.",
  switches: [{ file: "settings.json", setting: "hooksConfig", turnsOff }],
};

function turnsOff(hooksConfig: unknown): boolean {
  const { enabled, disabled } = fieldsOf(hooksConfig);
  return enabled === false || (Array.isArray(disabled) && disabled.includes("beckon"));
}

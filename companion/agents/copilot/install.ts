import { join } from "node:path";
import { toJson } from "../../system/files";
import type { AgentConfigFolder, InstallPlan } from "../install/plan";
import { chosenExtensions, extras } from "./extras";
import { defaultFolder } from "./files";
import { EVENTS } from "./payload";

const HOOKS_FILE = "hooks/beckon.json";
const POLICY_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/GitHubCopilot" : "/etc/github-copilot";

export const install: InstallPlan = {
  usualFolder: defaultFolder,
  chosenFolder: () => process.env.COPILOT_HOME,
  own: { roots: [HOOKS_FILE], files },
  extras,
  afterInstall: "Restart any Copilot CLI session that is already running.",
  // Copilot CLI kept its settings in config.json before it had settings.json.
  switches: ["settings.json", "config.json"].map((file) => ({ file, setting: "disableAllHooks" })),
  policy: { paths: [join(POLICY_FOLDER, "managed-settings.json")], settings: ["allowManagedHooksOnly"] },
};

function files(configFolder: AgentConfigFolder) {
  const { command } = configFolder;
  const hooks = EVENTS.map((event) => [event, [{ type: "command", bash: command(event), timeoutSec: 5 }]] as const);
  return { [HOOKS_FILE]: toJson({ version: 1, hooks: Object.fromEntries(hooks) }), ...chosenExtensions(configFolder) };
}

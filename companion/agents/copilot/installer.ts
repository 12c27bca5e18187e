import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BeckonError } from "../../../shared/errors";
import { readText, removeIfEmpty, tilde, toJson, writeAtomically } from "../../system/files";
import type { AgentConfigFolder, Installer } from "../installer";
import { detectFolders } from "../kit/detect";
import { diagnoseHooksSwitch, diagnosePolicy } from "../kit/hooks-switch";
import { defaultFolder } from "./files";
import { EVENTS } from "./payload";

const POLICY_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/GitHubCopilot" : "/etc/github-copilot";

const fileOf = ({ folder }: Pick<AgentConfigFolder, "folder">) => join(folder, "hooks", "beckon.json");

function contentOf({ command }: AgentConfigFolder): string {
  const hooks = EVENTS.map((event) => [event, [{ type: "command", bash: command(event), timeoutSec: 5 }]] as const);
  return toJson({ version: 1, hooks: Object.fromEntries(hooks) });
}

/** Beckon's own file runs its hook script, wherever that was when the file was written. */
const isForeign = (text?: string) => !!text?.trim() && !/\/hook\\" copilot \w+ /.test(text);

export const installer: Installer = {
  detect: () => detectFolders("copilot", defaultFolder(), process.env.COPILOT_HOME),
  writes: { own: [fileOf({ folder: "" })] },

  status(configFolder) {
    const installed = readText(fileOf(configFolder));
    if (installed === undefined || isForeign(installed)) return "missing";
    return installed === contentOf(configFolder) ? "current" : "outdated";
  },

  describe: (configFolder) => `Add Copilot CLI's hooks, ${tilde(fileOf(configFolder))}`,

  install(configFolder) {
    const file = fileOf(configFolder);
    if (isForeign(readText(file)))
      throw new BeckonError("taken", `${tilde(file)} is not Beckon's.`, "Rename that file.");
    writeAtomically(file, contentOf(configFolder), 0o644);
  },

  afterInstall: "Copilot CLI sessions that are already running are listed once they have been restarted.",

  async uninstall(configFolder) {
    const file = fileOf(configFolder);
    if (isForeign(readText(file))) return undefined;
    rmSync(file, { force: true });
    removeIfEmpty(dirname(file));
    return undefined;
  },

  // Copilot CLI kept its settings in config.json before it had settings.json.
  diagnose: async ({ folder }) => [
    ...["settings.json", "config.json"].flatMap((name) => diagnoseHooksSwitch(join(folder, name), "disableAllHooks")),
    ...diagnosePolicy([join(POLICY_FOLDER, "managed-settings.json")], ["allowManagedHooksOnly"]),
  ],
};

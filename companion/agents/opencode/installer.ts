import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BeckonError } from "../../../shared/errors";
import { readText, removeIfEmpty, tilde, writeAtomically } from "../../system/files";
import { agentAsset } from "../../system/release";
import type { AgentConfigFolder, Installer } from "../installer";
import { detectFolders } from "../kit/detect";
import { removeTerminalPlugin, terminalPlugin } from "./terminal-plugin";

const ENTRY = "beckon.js";
/** OpenCode 1 takes every file in plugins/ for a plugin, so the entry's modules lie in a folder. */
const MODULES = "beckon";
const MARK = "`beckon setup` writes this file";

const pluginPath = ({ folder }: AgentConfigFolder, name = "") => join(folder, "plugins", name);

/** Each file and its text. The entry comes last, since OpenCode 2 loads it as soon as it is written. */
function pluginFiles(configFolder: AgentConfigFolder): { file: string; text: string }[] {
  const names = [...readdirSync(agentAsset("opencode", MODULES)).map((name) => join(MODULES, name)), ENTRY];
  const templates = names.map((name) => ({ name, template: readFileSync(agentAsset("opencode", name), "utf8") }));
  const link = { COMMAND: configFolder.command('"$1"'), SOCKET: tilde(configFolder.paths.socket) };
  // OpenCode 2 reloads a changed plugin in place, and the new code must not share its state with the old.
  const RELEASE = createHash("sha256")
    .update(JSON.stringify([link, templates]))
    .digest("hex");
  const values = { ...link, RELEASE };
  const fill = (template: string) =>
    template.replace(/"@(COMMAND|SOCKET|RELEASE)@"/g, (_, name: keyof typeof values) => JSON.stringify(values[name]));
  return templates.map(({ name, template }) => ({
    file: pluginPath(configFolder, name),
    text: `// ${MARK}, and \`beckon uninstall\` removes it.\n${fill(template)}`,
  }));
}

const isForeign = ({ file }: { file: string }) => readText(file)?.includes(MARK) === false;

export const installer: Installer = {
  writes: { own: ["plugins/beckon.js", "plugins/beckon"] },

  detect() {
    const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
    // OpenCode reads a chosen folder as well as the default, so a plugin in both would send each event twice.
    return detectFolders("opencode", usual, process.env.OPENCODE_CONFIG_DIR).slice(-1);
  },

  status(configFolder) {
    if (readText(pluginPath(configFolder, ENTRY)) === undefined) return "missing";
    return pluginFiles(configFolder).every(({ file, text }) => readText(file) === text) ? "current" : "outdated";
  },

  describe: (configFolder) =>
    `Add OpenCode's plugin, ${tilde(pluginPath(configFolder, ENTRY))} and the folder ${MODULES} beside it`,

  install(configFolder) {
    const files = pluginFiles(configFolder);
    const foreign = files.find(isForeign);
    if (foreign) throw new BeckonError("taken", `${tilde(foreign.file)} is not Beckon's.`, "Rename that file.");
    for (const { file, text } of files) writeAtomically(file, text, 0o644);
  },

  extras: [terminalPlugin],
  afterInstall: "OpenCode 1 sessions that are already running are listed once they have been restarted.",

  async uninstall(configFolder) {
    const remark = removeTerminalPlugin(configFolder);
    for (const each of pluginFiles(configFolder).toReversed()) if (!isForeign(each)) rmSync(each.file, { force: true });
    removeIfEmpty(pluginPath(configFolder, MODULES));
    removeIfEmpty(pluginPath(configFolder));
    return remark;
  },
};

import { readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { BeckonError } from "../../../shared/errors";
import { readText, removeIfEmpty, tilde, writeAtomically } from "../../system/files";
import { asset } from "../../system/release";
import type { Installer, Site } from "../agent";
import { detectFolders } from "../detect";

const pluginFile = ({ folder }: Site) => join(folder, "plugins", "beckon.js");

function plugin({ command, paths }: Site): string {
  const values = { COMMAND: command('"$1"'), SOCKET: tilde(paths.socket) };
  const template = readFileSync(asset("opencode-plugin.js"), "utf8");
  return template.replace(/"@(COMMAND|SOCKET)@"/g, (_, name: keyof typeof values) => JSON.stringify(values[name]));
}

const isForeign = (site: Site) => readText(pluginFile(site))?.includes("`beckon setup` writes this file") === false;

export const installer: Installer = {
  detect() {
    const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
    // OpenCode reads a chosen folder as well as the usual one, so a plugin in both would say everything twice.
    return detectFolders("opencode", usual, process.env.OPENCODE_CONFIG_DIR).slice(-1);
  },

  status(site) {
    const installed = readText(pluginFile(site));
    return installed === plugin(site) ? "current" : installed === undefined ? "missing" : "outdated";
  },

  describe: (site) => `Add OpenCode's plugin, ${tilde(pluginFile(site))}`,

  install(site) {
    if (isForeign(site)) throw new BeckonError("taken", `${tilde(pluginFile(site))} is not Beckon's.`, "Rename it.");
    writeAtomically(pluginFile(site), plugin(site), 0o644);
  },

  afterInstall: "OpenCode sessions that are already running are listed once they have been restarted.",

  async uninstall(site) {
    if (isForeign(site)) return undefined;
    rmSync(pluginFile(site), { force: true });
    removeIfEmpty(dirname(pluginFile(site)));
    return undefined;
  },
};

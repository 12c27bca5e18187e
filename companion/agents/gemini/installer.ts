import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { parse } from "jsonc-parser";
import { applyEdit, readUsersFile, undoEdit } from "../../editing/edit";
import { hooksFile } from "../../editing/hooks-file";
import { tilde } from "../../system/files";
import type { Installer, Site } from "../agent";
import { detectFolders } from "../detect";
import { EVENTS } from "./adapter";

const settingsFile = ({ folder }: Site) => join(folder, "settings.json");

/** The timeout is in milliseconds. Without a name, the whole command is shown while it runs. */
const hooksOf = (site: Site) =>
  hooksFile({
    file: settingsFile(site),
    events: EVENTS,
    command: site.command,
    fields: { name: "beckon", timeout: 5000 },
    comments: true,
  });

const switches = z.object({
  hooksConfig: z.object({ enabled: z.boolean().optional(), disabled: z.array(z.string()).default([]) }),
});

export const installer: Installer = {
  detect() {
    const chosen = process.env.GEMINI_CLI_HOME;
    return detectFolders("gemini", join(homedir(), ".gemini"), chosen && join(chosen, ".gemini"));
  },
  status: (site) => hooksOf(site).status(),
  describe: (site) => `Add Gemini CLI's hooks to ${tilde(settingsFile(site))}`,
  install: (site) => applyEdit(hooksOf(site).edit, site.paths),
  afterInstall: "Gemini CLI sessions that are already running are listed once they have been restarted.",
  uninstall: async (site) => undoEdit(hooksOf(site).edit, site.paths),

  async diagnose(site) {
    const { enabled, disabled } = switches.safeParse(parse(readUsersFile(settingsFile(site)))).data?.hooksConfig ?? {};
    if (enabled !== false && !disabled?.includes("beckon")) return [];
    const message = `hooksConfig in ${tilde(settingsFile(site))} turns Beckon's hooks off.`;
    return [{ level: "problem", message, remedy: "Remove that setting." }];
  },
};

import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { orUndefined } from "../../../shared/errors";
import { applyEdit, readUsersFile, undoEdit, wasApplied, type Edit } from "../../editing/edit";
import { hooksFile } from "../../editing/hooks-file";
import { tilde } from "../../system/files";
import type { Extra, Installer, Site } from "../agent";
import { detectFolders } from "../detect";
import { configFile, notifyEdit, notifyProgram, readSettings, titleEdit, wantsIdInTitle } from "./config";
import { checkShell, checkTrust, HOW_TO_TRUST } from "./diagnosis";
import { EVENTS } from "./payload";

export const usualHome = (): string => join(homedir(), ".codex");

/** Codex ties its trust in a hook to these fields, so they must never change. 3 s is the most that every event takes. */
const hooksOf = ({ folder, command }: Site) =>
  hooksFile({ file: join(folder, "hooks.json"), events: EVENTS, command, fields: { timeout: 3 }, comments: false });

export const installer: Installer = {
  detect: () => detectFolders("codex", usualHome(), process.env.CODEX_HOME),
  status: (site) => hooksOf(site).status(),
  describe: (site) => `Add Codex's hooks to ${tilde(hooksOf(site).edit.file)}, after your own`,
  install: (site) => applyEdit(hooksOf(site).edit, site.paths),
  extras: (site) => [...(couldShowId(site) ? [titleExtra(site)] : []), notifyExtra(site)],
  afterInstall: `Codex skips new hooks until you trust them, once. ${HOW_TO_TRUST}`,

  async uninstall(site) {
    const { edit, entries } = hooksOf(site);
    const shifted =
      orUndefined(() => entries().filter(({ isFollowed }) => isFollowed))?.map(({ event }) => event) ?? [];
    // Without its backup, as on a second machine, only what names Beckon is known to be Beckon's.
    const config = orUndefined(() => readUsersFile(configFile(site))) ?? "";
    const isOurs = (extra: Edit) =>
      wasApplied(extra, site.paths) ||
      extra.snippet
        .split("\n")
        .slice(-1)
        .some((line) => config.includes(line));
    const extras = [notifyEdit(site), titleEdit(site)].filter(isOurs);
    const remarks = [edit, ...extras].map((each) => undoEdit(each, site.paths));
    if (shifted.length) {
      remarks.push(
        `Your later hooks for ${shifted.join(", ")} have moved up, so Codex will ask you to trust them again.`,
      );
    }
    return [...new Set(remarks)].filter(Boolean).join("\n  ") || undefined;
  },

  async diagnose(site) {
    const { edit, entries } = hooksOf(site);
    return entries().length ? [...(await checkTrust(site, edit.file, entries())), ...(await checkShell())] : [];
  },
};

/** For a file that does not parse it is still offered, and the attempt says why not. */
const couldShowId = (site: Site) => orUndefined(() => wantsIdInTitle(readUsersFile(configFile(site)))) ?? true;

const titleExtra = (site: Site): Extra => ({
  does: `Add the session's id to Codex's terminal title in ${tilde(configFile(site))}, which makes its tmux pane certain`,
  run: () => applyEdit(titleEdit(site), site.paths),
});

const notifyExtra = (site: Site): Extra => ({
  does: `Set Codex's notify in ${tilde(configFile(site))}, unless you have your own`,
  option: "codexNotify",
  run() {
    const remark = applyEdit(notifyEdit(site), site.paths);
    const isOurs = isDeepStrictEqual(readSettings(readUsersFile(configFile(site))).notify, notifyProgram(site));
    return isOurs ? remark : "You have your own, and Codex runs only one. It was left alone.";
  },
});

import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { orUndefined } from "../../../shared/errors";
import { applyEdit, readUsersFile, undoEdit, wasApplied, type Edit } from "../../system/editing/edit";
import { hooksFile } from "../kit/hooks-file";
import { tilde } from "../../system/files";
import type { AgentConfigFolder, Extra, Installer } from "../installer";
import { detectFolders } from "../kit/detect";
import { configFile, notifyEdit, notifyProgram, readSettings, titleEdit, wantsIdInTitle } from "./config";
import { checkShell, checkTrust, HOW_TO_TRUST } from "./diagnosis";
import { EVENTS } from "./payload";

export const usualHome = (): string => join(homedir(), ".codex");

/** Codex ties its trust in a hook to these fields, so they must never change. Some events allow at most 3 s. */
const hooksOf = ({ folder, command }: AgentConfigFolder) =>
  hooksFile({ file: join(folder, "hooks.json"), events: EVENTS, command, fields: { timeout: 3 }, comments: false });

const titleExtra: Extra = {
  name: "codex-title",
  file: "config.toml",
  // The extra is offered even if config.toml does not parse, so that the attempt reports the error.
  describe: (configFolder) =>
    orUndefined(() => wantsIdInTitle(readUsersFile(configFile(configFolder)))) === false
      ? undefined
      : `Add the session's id to Codex's terminal title in ${tilde(configFile(configFolder))}, which tells it from a /side conversation in tmux`,
  apply: (configFolder) => applyEdit(titleEdit(configFolder), configFolder.paths),
};

const notifyExtra: Extra = {
  name: "codex-notify",
  file: "config.toml",
  optionHelp: "also set Codex's `notify`, for sessions that run with neither hooks nor daemon",
  describe: (configFolder) => `Set Codex's notify in ${tilde(configFile(configFolder))}, unless you have your own`,
  apply(configFolder) {
    const remark = applyEdit(notifyEdit(configFolder), configFolder.paths);
    const { notify } = readSettings(readUsersFile(configFile(configFolder)));
    const isOurs = isDeepStrictEqual(notify, notifyProgram(configFolder));
    return isOurs ? remark : "You have your own, and Codex runs only one. It was left alone.";
  },
};

export const installer: Installer = {
  detect: () => detectFolders("codex", usualHome(), process.env.CODEX_HOME),
  writes: { edited: ["hooks.json"] },
  status: (configFolder) => hooksOf(configFolder).status(),
  describe: (configFolder) => `Add Codex's hooks to ${tilde(hooksOf(configFolder).edit.file)}, after your own`,
  install: (configFolder) => applyEdit(hooksOf(configFolder).edit, configFolder.paths),
  extras: [titleExtra, notifyExtra],
  afterInstall: `Codex skips new hooks until you trust them, once. ${HOW_TO_TRUST}`,

  async uninstall(configFolder) {
    const { edit, entries } = hooksOf(configFolder);
    const shifted =
      orUndefined(() => entries().filter(({ isFollowed }) => isFollowed))?.map(({ event }) => event) ?? [];
    // With no backup, as on a second machine, a setting is undone only if its line names Beckon.
    const config = orUndefined(() => readUsersFile(configFile(configFolder))) ?? "";
    const lastLineOf = ({ snippet }: Edit) => snippet.slice(snippet.lastIndexOf("\n") + 1);
    const isOurs = (extra: Edit) => wasApplied(extra, configFolder.paths) || config.includes(lastLineOf(extra));
    const extras = [notifyEdit(configFolder), titleEdit(configFolder)].filter(isOurs);
    const remarks = [edit, ...extras].map((each) => undoEdit(each, configFolder.paths));
    if (shifted.length) {
      remarks.push(
        `Your later hooks for ${shifted.join(", ")} have moved up, so Codex will ask you to trust them again.`,
      );
    }
    return [...new Set(remarks)].filter(Boolean).join("\n  ") || undefined;
  },

  async diagnose(configFolder) {
    const { edit, entries } = hooksOf(configFolder);
    return entries().length ? [...(await checkTrust(configFolder, edit.file, entries())), ...(await checkShell())] : [];
  },
};

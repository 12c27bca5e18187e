import { homedir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../system/run";
import type { InstallPlan } from "../install/plan";
import { hasOtherNotify, notifyEdit, titleEdit } from "./config";
import { diagnose, HOOKS_FILE, HOW_TO_TRUST } from "./diagnosis";
import { EVENTS } from "./payload";

export const usualHome = (): string => join(homedir(), ".codex");

export const install: InstallPlan = {
  usualFolder: usualHome,
  chosenFolder: () => process.env.CODEX_HOME,
  // Codex ties its trust in a hook to these fields, so they must never change. Some events allow at most 3 s.
  hooks: { file: HOOKS_FILE, comments: false, events: EVENTS, fields: { timeout: 3 }, isTrustedByPosition: true },
  extras: [
    {
      name: "codex-title",
      title: "Codex in tmux",
      benefit: "Tells a session from its /side conversations",
      isProposed: () => !!findProgram("tmux"),
      edit: titleEdit,
      describe: (file) => `Track Codex better in tmux, by its title in ${file}`,
    },
    {
      name: "codex-notify",
      title: "Codex Without Hooks",
      benefit: "Reports finished turns where hooks cannot run",
      isProposed: () => false,
      optionHelp: "also set Codex's `notify`, for sessions that run with neither hooks nor daemon",
      edit: notifyEdit,
      describe: (file) => `Set Codex's notify in ${file}, unless you have your own`,
      remark: (configFolder) =>
        hasOtherNotify(configFolder) ? "You have your own, and Codex runs only one. It was left alone." : undefined,
    },
  ],
  afterInstall: HOW_TO_TRUST,
  diagnose,
};

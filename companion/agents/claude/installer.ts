import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { parseJson, withoutBom } from "../../../shared/text";
import { applyEdit, undoEdit } from "../../system/editing/edit";
import { readText, removeIfEmpty, tilde, toJson, writeAtomically } from "../../system/files";
import { agentAsset } from "../../system/release";
import { type Advice, type AgentConfigFolder, type HookCommand, type Installer } from "../installer";
import { detectFolders } from "../kit/detect";
import { lenient } from "../kit/fields";
import { diagnoseHooksSwitch, diagnosePolicy } from "../kit/hooks-switch";
import { EVENTS, TOOL_EVENTS, WRITE_TOOLS } from "./payload";
import { statusLineEdit } from "./status-line";
import { watchPidFiles } from "./watcher";

/** In seconds. Only a backstop: the hook script gives up after 0.3 s by itself. */
const HOOK_TIMEOUT = 5;
/** Just over the hour for which the script waits for an answer. */
const HOLD_TIMEOUT = 3660;

const POLICY_FOLDER = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
const POLICY = ["managed-settings.json", "managed-settings.d"].map((name) => join(POLICY_FOLDER, name));

export const defaultFolder = (): string => join(homedir(), ".claude");

const pluginFolder = (folder: string) => join(folder, "skills", "beckon");
/** The mod has a plugin of its own, so that the hooks still load where mods do not. */
const modFolder = (folder: string) => join(folder, "skills", "beckon-reply");

/** The hooks go in a plugin: settings.json stays untouched, and an older Claude Code skips events that it lacks. */
export const installer: Installer = {
  detect: () => detectFolders("claude", defaultFolder(), process.env.CLAUDE_CONFIG_DIR),
  writes: { own: [pluginFolder(""), modFolder("")] },

  elsewhere: {
    explain({ folder }, other) {
      const plugins = tilde(join(other, "skills"));
      const trial = `claude --plugin-dir ${plugins}`;
      const file = tilde(join(folder, "settings.json"));
      return {
        advice: `Try it with \`${trial}\`. To connect every session, merge this into ${file}:`,
        snippet: { file, text: JSON.stringify({ env: { CLAUDE_CODE_PLUGIN_DIRS: plugins } }) },
      };
    },
    isSet({ folder }, other) {
      const { env } = readSettings(join(folder, "settings.json"));
      const named = (env?.CLAUDE_CODE_PLUGIN_DIRS ?? process.env.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(delimiter);
      return named.some((each) => resolve(each.replace(/^~/, homedir)) === join(other, "skills"));
    },
  },

  status(configFolder) {
    const files = pluginFiles(configFolder);
    if (files.every(([file, content]) => readText(file) === content)) return "current";
    return files.some(([file]) => existsSync(file)) ? "outdated" : "missing";
  },

  describe: ({ folder }) =>
    `Add Claude Code's hooks as a plugin in ${tilde(pluginFolder(folder))}, and beside it a mod that sends your replies and interrupts, and reports tool calls`,

  install(configFolder) {
    for (const [file, content] of pluginFiles(configFolder)) writeAtomically(file, content, 0o644);
  },

  afterInstall: "Claude Code sessions that are already running need /reload-plugins to say what they are asking.",

  extras: [
    {
      name: "statusline",
      file: "settings.json",
      optionHelp: "also get Claude Code's usage limits, through its status line",
      describe: ({ folder }) => `Pass the status line's input to Beckon, in ${tilde(join(folder, "settings.json"))}`,
      apply: (configFolder) => applyEdit(statusLineEdit(configFolder), configFolder.paths),
    },
  ],

  async uninstall(configFolder) {
    const [remains, edit] = [await removePlugins(configFolder), statusLineEdit(configFolder)];
    const hasLine = /claude Status(Line|Text) 2>/.test(readText(edit.file) ?? "");
    return [remains, hasLine && undoEdit(edit, configFolder.paths)].filter(Boolean).join("\n  ") || undefined;
  },

  async diagnose({ folder }) {
    const settings = readSettings(join(folder, "settings.json"));
    const state = readSettings(join(folder === defaultFolder() ? homedir() : folder, ".claude.json"));
    const channel = settings.preferredNotifChannel ?? state.preferredNotifChannel ?? "auto";
    const doubled: Advice = {
      level: "note",
      message: `Claude Code's own notifications (preferredNotifChannel: ${channel}) double Beckon's in iTerm2, Ghostty and kitty.`,
      remedy: "To keep only Beckon's, disable notifications in Claude Code's /config.",
    };
    const isSilent = channel === "notifications_disabled" || channel === "terminal_bell";
    const hooksOff = diagnoseHooksSwitch(join(folder, "settings.json"), "disableAllHooks");
    return [
      ...hooksOff,
      ...diagnosePolicy(POLICY, ["disableAllHooks", "allowManagedHooksOnly"]),
      ...(isSilent ? [] : [doubled]),
    ];
  },
};

export function hookTable(command: HookCommand): Record<string, object[]> {
  const group = (event: string, more?: object) => ({
    hooks: [{ type: "command", command: command(event), timeout: HOOK_TIMEOUT, ...more }],
  });
  return {
    ...Object.fromEntries(EVENTS.map((event) => [event, [group(event)]])),
    ...Object.fromEntries(TOOL_EVENTS.map((event) => [event, [group(event, { async: true })]])),
    PreToolUse: [group("PreToolUse", { async: true }), { matcher: WRITE_TOOLS.join("|"), ...group("Guard") }],
    PermissionRequest: [group("PermissionRequest", { timeout: HOLD_TIMEOUT })],
  };
}

function pluginFiles({ folder, command, paths }: AgentConfigFolder): [file: string, content: string][] {
  const plugin = (root: string, description: string, hooks: object): [string, string][] => [
    [join(root, ".claude-plugin", "plugin.json"), toJson({ name: basename(root), version: "1.0.0", description })],
    [join(root, "hooks", "hooks.json"), toJson(hooks)],
  ];
  const modFile = (name: string): [string, string] => [
    join(modFolder(folder), "hooks", name),
    readFileSync(agentAsset("claude", name), "utf8").replace('"@SOCKET@"', () => JSON.stringify(tilde(paths.socket))),
  ];
  return [
    ...plugin(pluginFolder(folder), "Tells Beckon when this session is waiting.", { hooks: hookTable(command) }),
    ...["replies.js", "tool-events.js", "mod.js"].map(modFile),
    ...plugin(modFolder(folder), "Lets you reply from Beckon, and tells it of tool calls.", { modules: ["./mod.js"] }),
  ];
}

async function removePlugins(configFolder: AgentConfigFolder): Promise<string | undefined> {
  const { folder } = configFolder;
  const plugin = pluginFolder(folder);
  if (![plugin, modFolder(folder)].some(existsSync)) return undefined;
  for (const [file] of pluginFiles(configFolder)) {
    rmSync(file, { force: true });
    removeIfEmpty(dirname(file));
  }
  removeIfEmpty(modFolder(folder));
  // Claude Code makes a data folder for each plugin.
  for (const each of [plugin, modFolder(folder)])
    removeIfEmpty(join(folder, "plugins", "data", `${basename(each)}-skills-dir`));
  if (await hasLiveSession(folder)) {
    return `${tilde(plugin)} stays, empty: running Claude Code sessions print errors without it. Delete it once they have ended.`;
  }
  removeIfEmpty(plugin);
  removeIfEmpty(dirname(plugin));
  const kept = [plugin, modFolder(folder)].find(existsSync);
  return kept && `${tilde(kept)} stays: it holds files that are not Beckon's.`;
}

async function hasLiveSession(folder: string): Promise<boolean> {
  const once = new AbortController();
  let found = false;
  await watchPidFiles(folder, async (_, file) => (found ||= !!file), once.signal).ready;
  once.abort();
  return found;
}

const settings = z
  .object({
    preferredNotifChannel: lenient(z.string()),
    env: lenient(z.object({ CLAUDE_CODE_PLUGIN_DIRS: lenient(z.string()) })),
  })
  .catch({});

const readSettings = (file: string) => settings.parse(parseJson(withoutBom(readText(file) ?? "")));

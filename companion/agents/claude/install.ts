import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import * as z from "zod";
import { parseJson, withoutBom } from "../../../shared/text";
import { note, type Advice } from "../../system/advice";
import { systemClock } from "../../system/clock";
import { readText, tilde, toJson } from "../../system/files";
import { agentAsset } from "../../system/release";
import { fillScript } from "../install/own-files";
import type { AgentConfigFolder, HookSetup, InstallPlan } from "../install/plan";
import { realWorld } from "../world";
import { lenient } from "../kit/fields";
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

/** The hooks go in a plugin: settings.json stays untouched, and an older Claude Code skips events that it lacks. */
const PLUGIN = "skills/beckon";
/** The mod has a plugin of its own, so that the hooks still load where mods do not. */
const MOD = "skills/beckon-reply";
/** These two answer a subagent's requests: see `inside/subagent-answers.ts`. */
const SUBAGENT_MOD = "skills/beckon-subagents";
const RERUN_MOD = "skills/beckon-rerun";
const ROOTS = [PLUGIN, MOD, SUBAGENT_MOD, RERUN_MOD];

export const install: InstallPlan = {
  usualFolder: defaultFolder,
  chosenFolder: () => process.env.CLAUDE_CONFIG_DIR,
  own: {
    roots: ROOTS,
    files,
    formerFiles: [`${MOD}/hooks/replies.js`, `${MOD}/hooks/tool-events.js`],
    madeByAgent: ROOTS.map((root) => `plugins/data/${basename(root)}-skills-dir`),
    neededWhileRunning: { root: PLUGIN, isRunning: hasLiveSession },
    elsewhere: { explain: explainPluginDirs, isSet: isInPluginDirs },
  },
  formerEdits: [statusLineEdit],
  afterInstall: "Type /reload-plugins in any Claude Code session that is already running.",
  switches: [{ file: "settings.json", setting: "disableAllHooks" }],
  policy: { paths: POLICY, settings: ["disableAllHooks", "allowManagedHooksOnly"] },
  diagnose: diagnoseNotifications,
};

export function hookTable({ command, isGuardOn }: HookSetup): Record<string, object[]> {
  const group = (event: string, more?: object) => ({
    hooks: [{ type: "command", command: command(event), timeout: HOOK_TIMEOUT, ...more }],
  });
  const guard = isGuardOn ? [{ matcher: WRITE_TOOLS.join("|"), ...group("Guard") }] : [];
  return {
    ...Object.fromEntries(EVENTS.map((event) => [event, [group(event)]])),
    ...Object.fromEntries(TOOL_EVENTS.map((event) => [event, [group(event, { async: true })]])),
    PreToolUse: [group("PreToolUse", { async: true }), ...guard],
    PermissionRequest: [group("PermissionRequest", { timeout: HOLD_TIMEOUT })],
  };
}

function files(setup: HookSetup) {
  const plugin = (root: string, manifest: object, hooks: object) => ({
    [`${root}/.claude-plugin/plugin.json`]: toJson({ name: basename(root), version: "1.0.0", ...manifest }),
    [`${root}/hooks/hooks.json`]: toJson(hooks),
  });
  function mod(root: string, asset: string, manifest: object) {
    const script = readFileSync(agentAsset("claude", asset), "utf8");
    return {
      [`${root}/hooks/mod.js`]: fillScript(script, { SOCKET: tilde(setup.paths.socket) }),
      ...plugin(root, manifest, { modules: ["./mod.js"] }),
    };
  }
  return {
    ...plugin(PLUGIN, { description: "Tells Beckon when this session is waiting." }, { hooks: hookTable(setup) }),
    ...mod(MOD, "mod.js", { description: "Lets you reply from Beckon, and tells it of tool calls." }),
    ...mod(SUBAGENT_MOD, "subagent-answers.js", { description: "Lets you answer a subagent's request from Beckon." }),
    ...mod(RERUN_MOD, "rerun.js", {
      description: "Runs a subagent's call once you have allowed it from Beckon.",
      // A plugin's hooks run around those of the plugins that it depends on.
      dependencies: [basename(SUBAGENT_MOD)],
    }),
  };
}

async function hasLiveSession(folder: string): Promise<boolean> {
  const once = new AbortController();
  let found = false;
  const surroundings = { ...realWorld, clock: systemClock, signal: once.signal };
  await watchPidFiles(folder, async (_, file) => (found ||= !!file), surroundings).ready;
  once.abort();
  return found;
}

function explainPluginDirs(folder: string, other: string) {
  const plugins = tilde(join(other, "skills"));
  const file = tilde(join(folder, "settings.json"));
  return {
    advice: `Try it with \`claude --plugin-dir ${plugins}\`. To connect every session, merge this into ${file}:`,
    snippet: { file, text: JSON.stringify({ env: { CLAUDE_CODE_PLUGIN_DIRS: plugins } }) },
  };
}

function isInPluginDirs(folder: string, other: string): boolean {
  const { env } = readSettings(join(folder, "settings.json"));
  const named = (env?.CLAUDE_CODE_PLUGIN_DIRS ?? process.env.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(delimiter);
  return named.some((each) => resolve(each.replace(/^~/, homedir)) === join(other, "skills"));
}

async function diagnoseNotifications({ folder }: AgentConfigFolder): Promise<Advice[]> {
  const settings = readSettings(join(folder, "settings.json"));
  const state = readSettings(join(folder === defaultFolder() ? homedir() : folder, ".claude.json"));
  const channel = settings.preferredNotifChannel ?? state.preferredNotifChannel ?? "auto";
  if (channel === "notifications_disabled" || channel === "terminal_bell") return [];
  const message = `Claude Code's own notifications (preferredNotifChannel: ${channel}) double Beckon's in iTerm2, Ghostty and kitty.`;
  return [note(message, "To keep only Beckon's, disable notifications in Claude Code's /config.")];
}

const settings = z
  .object({
    preferredNotifChannel: lenient(z.string()),
    env: lenient(z.object({ CLAUDE_CODE_PLUGIN_DIRS: lenient(z.string()) })),
  })
  .catch({});

const readSettings = (file: string) => settings.parse(parseJson(withoutBom(readText(file) ?? "")));

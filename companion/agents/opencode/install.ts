import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { tilde } from "../../system/files";
import { agentAsset } from "../../system/release";
import { fillScript } from "../install/own-files";
import type { HookSetup, InstallPlan } from "../install/plan";
import { terminalPlugin } from "./terminal-plugin";

const ENTRY = "beckon.js";
/** OpenCode 1 takes every file in plugins/ for a plugin, so the terminals' plugin lies in a folder. */
const MODULES = "beckon";
const FORMER_MODULES = "link reporter terminal terminal-1 terminal-2 translator version-1 version-2".split(" ");

const inPlugins = (...path: string[]) => join("plugins", ...path);

export const install: InstallPlan = {
  usualFolder: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
  chosenFolder: () => process.env.OPENCODE_CONFIG_DIR,
  readsBothFolders: true,
  own: {
    roots: [inPlugins(ENTRY), inPlugins(MODULES)],
    files,
    formerFiles: FORMER_MODULES.map((name) => inPlugins(MODULES, `${name}.js`)),
  },
  extras: [terminalPlugin],
  afterInstall: "Restart any OpenCode 1 session that is already running.",
};

/** The entry comes last, since OpenCode 2 loads it as soon as it is written. */
function files({ variables, paths }: HookSetup) {
  const names = [join(MODULES, "tui.js"), ENTRY];
  const templates = names.map((name) => ({ name, template: readFileSync(agentAsset("opencode", name), "utf8") }));
  const link = { VARIABLES: variables, SOCKET: tilde(paths.socket) };
  // OpenCode 2 reloads a changed plugin in place, and the new code must not share its state with the old.
  const RELEASE = createHash("sha256")
    .update(JSON.stringify([link, templates]))
    .digest("hex");
  const values = { ...link, RELEASE };
  return Object.fromEntries(templates.map(({ name, template }) => [inPlugins(name), fillScript(template, values)]));
}

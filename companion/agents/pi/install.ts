import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { tilde } from "../../system/files";
import { agentAsset } from "../../system/release";
import { fillScript } from "../install/own-files";
import type { InstallPlan } from "../install/plan";

/** One file that imports only Node's own modules, since Pi does not start if an extension fails to load. */
const EXTENSION = "extensions/beckon.js";

export const install: InstallPlan = {
  usualFolder: () => join(homedir(), ".pi/agent"),
  chosenFolder: () => process.env.PI_CODING_AGENT_DIR,
  own: {
    roots: [EXTENSION],
    files({ variables, paths }) {
      const template = readFileSync(agentAsset("pi", "beckon.js"), "utf8");
      return { [EXTENSION]: fillScript(template, { VARIABLES: variables, SOCKET: tilde(paths.socket) }) };
    },
  },
  afterInstall: "Type /reload in any Pi session that is already running.",
};

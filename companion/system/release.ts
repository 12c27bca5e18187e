import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "../../shared/paths";

// Beckon is one bundle with `assets/` beside it: in the Raycast extension, in the npm package and once installed.

export const BUNDLE = __filename;

/** Where the bundle is within an installed copy. */
export const ENTRY = join("dist", "beckon.js");

/** The extension's source, which Raycast imports. Only a Beckon that came from the npm package has it. */
export const EXTENSION_SOURCE = join(__dirname, "store");

export const asset = (name: string): string => join(__dirname, "assets", name);

export const agentAsset = (agent: string, name: string): string => asset(join("agents", agent, "assets", name));

/** The command that runs Beckon with nothing from the environment. The launcher outlives the clone and any one Node. */
export const beckonCommand = ({ launcher, home }: Paths): string[] =>
  existsSync(launcher) ? [launcher] : ["/usr/bin/env", `BECKON_HOME=${home}`, process.execPath, BUNDLE];

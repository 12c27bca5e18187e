import { join } from "node:path";
import { environment } from "@raycast/api";
import { installedCopy } from "../../../shared/installed";
import { paths } from "./companion";
import { programEnvironment } from "./detached";

/** Beckon's command line, and the environment to run it in. Of the extension's copy and the installed one, the newer runs. */
export function beckonProgram(): { command: [string, ...string[]]; env: NodeJS.ProcessEnv } {
  const { home, launcher } = paths();
  const carried = join(environment.assetsPath, "..", "manage-beckon.js");
  return {
    command: installedCopy(paths())?.is === "newer" ? [launcher] : [process.execPath, carried],
    env: { ...programEnvironment(), BECKON_HOME: home },
  };
}

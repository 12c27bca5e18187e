import { join } from "node:path";
import { environment } from "@raycast/api";
import { plainEnvironment, STARTED_BY } from "../../../shared/environment";
import { installedCopy } from "../../../shared/installed";
import { paths } from "./companion";

/** Beckon's command line, and the environment to run it in. Of the extension's copy and the installed one, the newer runs. */
export function beckonProgram(): { command: [string, ...string[]]; env: NodeJS.ProcessEnv } {
  const { home, launcher } = paths();
  const { BECKON_EDITOR_PATH } = process.env;
  const carried = join(environment.assetsPath, "..", "manage-beckon.js");
  return {
    command: installedCopy(paths())?.is === "newer" ? [launcher] : [process.execPath, carried],
    // Raycast's own variables are meant for its workers, so Beckon is told only that Raycast started it.
    env: { ...plainEnvironment(), [STARTED_BY]: environment.raycastVersion, BECKON_HOME: home, BECKON_EDITOR_PATH },
  };
}

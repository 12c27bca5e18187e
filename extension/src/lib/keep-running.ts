import { spawnSync } from "node:child_process";
import { Cache, environment } from "@raycast/api";
import { backoff } from "../../../shared/backoff";
import { NOT_RUNNING } from "../../../shared/errors";
import { hasOlderStarter, installedCopy, needsUpdate, wasStopped } from "../../../shared/installed";
import { paths } from "./companion";
import { beckonProgram } from "./program";

const FIRST_RETRY_MS = 20_000;
const LAST_RETRY_MS = 10 * 60_000;
/** A companion must have stayed up this long for its earlier failures to be forgotten. */
const STEADY_MS = 60_000;

/**
 * Updates an installed Beckon that is older than the extension, and starts a companion that has gone missing. One that
 * the user stopped or removed stays so. `failure` is the code of the failure to reach the companion, if there was one.
 */
export function keepRunning(failure?: string): void {
  const cache = new Cache({ namespace: "keep-running" });
  const remedy = chooseCommand(failure);
  const [attempts = 0, triedAt = 0] = (cache.get("attempts") ?? "").split(" ").map(Number);
  const sinceMs = Math.abs(Date.now() - triedAt);
  if (!remedy) {
    if (attempts && sinceMs > STEADY_MS) cache.remove("attempts");
    return;
  }
  if (attempts && sinceMs < backoff(attempts, FIRST_RETRY_MS, LAST_RETRY_MS)) return;
  cache.set("attempts", `${attempts + 1} ${Date.now()}`);

  // Raycast ends a command's children when it unloads the command, so a shell starts the program and leaves it.
  const { command, env } = beckonProgram();
  const options = { env, cwd: "/", stdio: "ignore", detached: true } as const;
  spawnSync("/bin/sh", ["-c", '"$@" &', "sh", ...command, remedy], options);
}

function chooseCommand(failure?: string): "update" | "start" | "restart" | undefined {
  if (needsUpdate(paths())) return "update";
  if (!installedCopy(paths()) || wasStopped(paths())) return undefined;
  if (failure) return failure === NOT_RUNNING ? "start" : undefined;
  // A companion has Raycast's permissions, and may lose them once an update has deleted the Raycast that started it.
  return hasOlderStarter(paths(), environment.raycastVersion) ? "restart" : undefined;
}

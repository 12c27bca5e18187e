import { orUndefined } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { AGENTS } from "../agents/index";
import { targetOf } from "./connections";
import { connectFolder, connectionStatus } from "./managed-folders";
import type { InstallRecord } from "./record";

/**
 * The guard's hook starts a process before each write, so it is installed only while the guard is on. This rewrites the
 * installs that differ in that alone. Any other is setup's to mend, since the user or another release has changed it.
 */
export function switchGuardHook(paths: Paths, connected: InstallRecord["folders"], isGuardOn: boolean): void {
  const targets = AGENTS.flatMap(({ name: agent }) =>
    (connected[agent] ?? []).map((folder) => targetOf(paths, { agent, folder })),
  );
  for (const target of targets) {
    const isCurrent = (isOn: boolean) =>
      orUndefined(() => connectionStatus({ ...target, isGuardOn: isOn })) === "current";
    if (!isCurrent(isGuardOn) && isCurrent(!isGuardOn)) connectFolder({ ...target, isGuardOn });
  }
}

import { environment, LaunchType } from "@raycast/api";
import { createDeeplink, usePromise } from "@raycast/utils";
import { withClient } from "../../../shared/client";
import type { Snapshot } from "../../../shared/protocol";
import { paths } from "../lib/companion";

/** Raycast unloads a menu-bar command once it has drawn, so it takes one snapshot and says how to wake it. */
export function useOneSnapshot() {
  // The menu shows the failure itself, in place of the usual toast.
  return usePromise(fetchSnapshot, [], { onError() {} });
}

async function fetchSnapshot(): Promise<Snapshot> {
  return withClient(paths().socket, async (client) => {
    const deeplink = createDeeplink({ command: "agent-status", launchType: LaunchType.Background });
    const byUser = environment.launchType === LaunchType.UserInitiated;
    // Without the deeplink the interval still refreshes the count.
    await client.request("menuBarFetched", { deeplink, byUser }).catch(() => {});
    return client.snapshot;
  });
}

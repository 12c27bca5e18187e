import type { Paths } from "../../shared/paths";
import { companionStatus } from "../setup/companion-process";
import { becomesTrue } from "../system/wait";
import { callCompanion } from "./client";
import { print } from "./output";

const PATIENCE_MS = 120_000;

const STEPS = [
  "1. In Raycast, run Agent Status once. That turns the menu bar on.",
  '2. When Raycast asks whether Agent Status may be opened by deeplink, choose "Always".',
  "3. In Raycast's Settings > Extensions > Beckon, give Jump to Waiting Agent a hotkey.",
] as const;

/** Guides the user through the manual steps in Raycast. A call from the extension confirms that they worked. */
export async function guideThroughRaycast(paths: Paths, attended: boolean): Promise<void> {
  const importedAt = Date.now();
  const hasCalled = async () => ((await companionStatus(paths))?.menuBar.heardAt ?? 0) > importedAt;

  print("\nLeft for you in Raycast:");
  print(attended ? `${STEPS[0]} (Waiting for up to two minutes.)` : STEPS[0]);
  const called = await becomesTrue(hasCalled, attended ? PATIENCE_MS : 0, 500);
  print(STEPS[1]);
  if (called) await callCompanion("wakeMenuBar", {});
  print(`${STEPS[2]}\n`);
  if (called) print("The menu bar works.");
  else print("The menu bar is not on yet. After step 1, `beckon doctor` shows whether it works.");
}

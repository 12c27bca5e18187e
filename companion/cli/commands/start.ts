import { beckonPaths } from "../../../shared/paths";
import { companionStatus, shutDown, startInBackground } from "../../setup/companion-process";
import { print } from "../output";

export async function start(): Promise<void> {
  const paths = beckonPaths();
  if (await companionStatus(paths)) return print("Beckon is already running.");
  await startInBackground(paths);
  print("Beckon is running.");
}

export async function stop(): Promise<void> {
  print((await shutDown(beckonPaths())) ? "Beckon has stopped." : "Beckon was not running.");
}

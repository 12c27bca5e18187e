import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import { print, printJson } from "../output";
import { drawSnapshot } from "../table";

export async function list({ json }: { json?: boolean }): Promise<void> {
  const snapshot = await withClient(beckonPaths().socket, (client) => client.snapshot);
  if (json) printJson(snapshot);
  else print(drawSnapshot(snapshot));
}

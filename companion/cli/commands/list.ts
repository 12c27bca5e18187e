import { withClient } from "../../../shared/client";
import { toProblem } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import { toScriptFilter } from "../alfred";
import { print, printJson } from "../output";
import { drawSnapshot } from "../table";

export async function list({ json, alfred }: { json?: boolean; alfred?: boolean }): Promise<void> {
  const fetch = async () => withClient(beckonPaths().socket, (client) => client.snapshot);
  // Alfred shows nothing of a script that fails.
  if (alfred)
    printJson(toScriptFilter(await fetch().catch((error) => ({ sessions: [], problems: [toProblem(error)] }))));
  else if (json) printJson(await fetch());
  else print(drawSnapshot(await fetch()));
}

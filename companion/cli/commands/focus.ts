import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import type { Jump } from "../../../shared/protocol";
import { reveal } from "../../../shared/text";
import { describeJump, NOBODY_WAITS } from "../../../shared/wording";
import { print, printJson } from "../output";

export async function focus(
  name: string,
  { json, fromBanner }: { json?: boolean; fromBanner?: boolean },
): Promise<void> {
  await withClient(beckonPaths().socket, async ({ request }) => {
    const { session } = await request("explain", { session: name });
    report(await request("focus", { session: session.id, fromBanner }), session.title, json);
  });
}

export async function open(name: string, { json }: { json?: boolean }): Promise<void> {
  await withClient(beckonPaths().socket, async ({ request }) => {
    const { session } = await request("explain", { session: name });
    report(await request("open", { session: session.id }), session.title, json);
  });
}

export async function next({ json }: { json?: boolean }): Promise<void> {
  const outcome = await withClient(beckonPaths().socket, (client) => client.request("next", {}));
  if (outcome.session) report(outcome, outcome.session.title, json);
  else if (json) printJson(outcome);
  else print(`${NOBODY_WAITS}.`);
}

function report(outcome: Jump, title: string, json?: boolean): void {
  if (json) printJson(outcome);
  else print(reveal(describeJump(outcome, title)));
  if (outcome.reached === "none") process.exitCode = 1;
}

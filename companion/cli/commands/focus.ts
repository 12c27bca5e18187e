import { withClient } from "../../../shared/client";
import { beckonPaths } from "../../../shared/paths";
import { reportJump, reportNext } from "../jumped";

export async function focus(
  name: string,
  { json, fromBanner }: { json?: boolean; fromBanner?: boolean },
): Promise<void> {
  await withClient(beckonPaths().socket, async ({ request }) => {
    const { session } = await request("explain", { session: name });
    reportJump(await request("focus", { session: session.id, fromBanner }), session.title, json);
  });
}

export async function open(name: string, { json }: { json?: boolean }): Promise<void> {
  await withClient(beckonPaths().socket, async ({ request }) => {
    const { session } = await request("explain", { session: name });
    reportJump(await request("open", { session: session.id }), session.title, json);
  });
}

export async function next({ json }: { json?: boolean }): Promise<void> {
  reportNext(await withClient(beckonPaths().socket, (client) => client.request("next", {})), json);
}

import { getPreferenceValues } from "@raycast/api";
import { shareConnection, type SharedConnection } from "../../../shared/client";
import { beckonPaths, type Paths } from "../../../shared/paths";
import type { Ask } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";

export const paths = (): Paths => beckonPaths(getPreferenceValues<Preferences>().home?.trim() || undefined);

const connections = new Map<string, SharedConnection>();

/** The connection that a command's view and all its actions share. */
export function connection(): SharedConnection {
  const { socket } = paths();
  const shared = connections.get(socket) ?? shareConnection(socket);
  connections.set(socket, shared);
  return shared;
}

export const ask: Ask = async (method, params) => connection().use((client) => client.request(method, params));

/** A session that fails does not stop the others. */
export async function markSeen(rows: Pick<Row, "id">[]): Promise<void> {
  const calls = rows.map(({ id }) => ask("markSeen", { session: id }));
  await Promise.allSettled(calls);
  await Promise.all(calls);
}

import { withClient } from "../../shared/client";
import type { Client } from "../../shared/connection";
import { toProblem } from "../../shared/errors";
import { beckonPaths } from "../../shared/paths";
import type { Ask } from "../../shared/methods";
import type { Row } from "../../shared/protocol";

export const withCompanion = async <T>(job: (client: Client) => T | Promise<T>) =>
  withClient(beckonPaths().socket, job);

export const callCompanion: Ask = (method, params) => withCompanion(({ request }) => request(method, params));

export const fetchSnapshot = () => withCompanion(({ snapshot }) => snapshot);

/** The session that a command is to act on. The command then names it by its id, and says which it was. */
export const sessionToActOn = async (name: string, ask = callCompanion): Promise<Row> =>
  (await ask("explain", { session: name, toAct: true })).session;

/** The id of the ended session that a name has turned out to mean. Any other error is thrown on. */
export function endedNamedIn(error: unknown): string {
  const { action } = toProblem(error);
  if (action?.name === "open-session") return action.session;
  throw error;
}

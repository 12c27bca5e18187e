import { createHash, randomUUID } from "node:crypto";
import { sessionId } from "../../../shared/protocol";
import { HOST_MARK } from "../../../shared/sessions";
import { excerpt } from "../../../shared/text";
import type { Claim, Evidence, Request } from "../../sessions/evidence";
import type { View } from "../events";
import type { Description } from "./describe";

const TITLE_LENGTH = 80;

/** A row's id: readable where the agent's own id allows it, and always valid. */
export function rowId(agent: string, name: string): string {
  const plain = `${agent}:${name}`;
  const isValid = sessionId.safeParse(plain).success && !plain.includes(HOST_MARK);
  return isValid ? plain : `${agent}:${createHash("sha256").update(name).digest("hex").slice(0, 32)}`;
}

export const toTitle = (text = ""): string | undefined => excerpt(text, TITLE_LENGTH) || undefined;

export const about = (session: string, claims: Claim[], source: string, at: number): Evidence[] =>
  claims.map((claim) => ({ ...claim, session, source, at }));

export const opened = (key: string, description: Description, traits?: Partial<Request>) =>
  ({
    type: "request-opened",
    request: { id: randomUUID(), key, outlivesTurn: false, ...description, ...traits },
  }) as const;

/** Closes those of the open requests that fit. */
export const closed = (
  view: Pick<View, "requests"> | undefined,
  fits: (request: View["requests"][number]) => unknown,
) => view?.requests.filter(fits).map(({ key }) => ({ type: "request-closed", key }) as const) ?? [];

/** A request's key is saved in the state file, so any text in it is hashed. */
export const digest = (text: string): string => createHash("sha1").update(text).digest("base64");

import { createHash, randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import type { Paths } from "../../shared/paths";
import { parseJson } from "../../shared/text";
import { readText, toJson, writeAtomically } from "../system/files";

const remembered = z.object({ token: z.string().min(32), usualPort: z.int().min(0).max(65535).catch(0) });
export type Remembered = z.infer<typeof remembered>;

/** The token and the port survive restarts, so that a client is configured once. */
export function recallEndpoint(paths: Paths): Remembered {
  const known = remembered.safeParse(parseJson(readText(paths.endpoint) ?? "")).data;
  return known ?? { token: randomBytes(32).toString("hex"), usualPort: 0 };
}

/** Names this companion to others. Containers from one image share a token, but not a host name. */
export const idOf = ({ token }: Remembered): string =>
  createHash("sha256").update(`${hostname()} ${token}`).digest("hex").slice(0, 16);

/** `port` is null while another program has it, so that no client hands that program the token. */
export function publishEndpoint(paths: Paths, { token, usualPort }: Remembered, port: number | null): void {
  writeAtomically(paths.endpoint, toJson({ version: 1, socket: paths.socket, port, token, usualPort }));
}

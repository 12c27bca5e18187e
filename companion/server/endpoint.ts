import { createHash, randomBytes } from "node:crypto";
import { hostname } from "node:os";
import * as z from "zod";
import { STARTED_BY } from "../../shared/environment";
import type { Paths } from "../../shared/paths";
import { parseJson } from "../../shared/text";
import { readText, toJson, writeAtomically } from "../system/files";

const remembered = z.object({ token: z.string().min(32), usualPort: z.int().min(0).max(65535).catch(0) });

/** How clients reach this companion. The token and the port survive restarts, so that a client is configured once. */
export function openEndpoint({ endpoint: file, socket }: Paths) {
  const known = remembered.safeParse(parseJson(readText(file) ?? "")).data;
  const token = known?.token ?? randomBytes(32).toString("hex");
  const endpoint = {
    token,
    /** Names this companion to others. Containers from one image share a token, but not a host name. */
    id: createHash("sha256").update(`${hostname()} ${token}`).digest("hex").slice(0, 16),
    usualPort: known?.usualPort ?? 0,
    /** Null while another program has the port, so that no client hands that program the token. */
    port: null as number | null,
    publish() {
      const { port, usualPort } = endpoint;
      writeAtomically(file, toJson({ version: 1, socket, port, token, usualPort, raycast: process.env[STARTED_BY] }));
    },
  };
  return endpoint;
}

export type Endpoint = ReturnType<typeof openEndpoint>;

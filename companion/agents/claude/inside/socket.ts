import type { Host } from "./host";

/** Setup fills this in. */
const SOCKET = "@SOCKET@";

/** Resolves with the companion's response. Rejects if it is not running, or refuses the request. */
export async function post($: Host, path: string, body: object = {}, timeoutMs?: number): Promise<string> {
  const socketPath = SOCKET.startsWith("~") ? (await $.env.get("HOME")) + SOCKET.slice(1) : SOCKET;
  const options = { socketPath, method: "POST", body: JSON.stringify(body), ...(timeoutMs && { timeoutMs }) } as const;
  const { ok, text } = await $.http.fetch(`http://localhost/${path}`, options);
  if (!ok) throw new Error(text);
  return text;
}

import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { BeckonError, toProblem } from "../../shared/errors";
import { toWireJson } from "../../shared/text";

const STATUS = new Map([
  ["bad-payload", 400],
  ["unauthorized", 401],
  ["forbidden", 403],
  ["not-found", 404],
  ["too-large", 413],
  ["full", 429],
]);

export function refusal(error: unknown): { status: number; body: string } {
  const problem = toProblem(error);
  return { status: STATUS.get(problem.code) ?? 500, body: `${toWireJson({ error: problem })}\n` };
}

/** For an upgrade or a broken request, where Node offers no response object. */
export function refuseOnSocket(socket: Duplex, error: unknown): void {
  if (!socket.writable) return void socket.destroy();
  const { status, body } = refusal(error);
  const headers = ["Connection: close", "Content-Type: application/json", `Content-Length: ${Buffer.byteLength(body)}`];
  socket.on("error", () => {});
  socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers, "", body].join("\r\n"), () => socket.destroy());
}

export const notFound = () =>
  new BeckonError(
    "not-found",
    "There is nothing at this address.",
    "Open a WebSocket at /ws, or POST a hook to /hook/<agent>/<event> on the Unix socket.",
  );

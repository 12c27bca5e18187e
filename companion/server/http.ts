import { createServer, STATUS_CODES, type IncomingMessage, type Server } from "node:http";
import type { Duplex } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { EDITOR_ROUTE } from "../../shared/editor-route";
import { BeckonError, toProblem } from "../../shared/errors";
import { toWireJson } from "../../shared/text";
import { cutShort } from "./body";
import type { Clients } from "./clients";
import type { EditorServer } from "./editors";

/** Room for a long PATH. */
const MAX_HEADER_BYTES = 256 * 1024;

const STATUSES: Record<string, number> = {
  "bad-payload": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  "too-large": 413,
  full: 429,
};

/** Who is served over a WebSocket: clients get every session, relays this machine's own, and editors the count. */
export type Audiences = Record<"clients" | "relays", Clients> & { editors?: EditorServer };

interface Responders {
  /** Throws to refuse a request. */
  admit?(request: IncomingMessage): void;
  /** Resolves with the response's body, if it has one. `gone` resolves when the caller hangs up. */
  post?(request: IncomingMessage, gone: Promise<unknown>): Promise<string | undefined>;
}

/** A server that words its refusals as JSON, and has the WebSocket at /ws. It closes when the signal aborts. */
export function createHttpServer(
  { admit, post }: Responders,
  { clients, relays, editors }: Audiences,
  signal: AbortSignal,
): Server {
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, async (request, response) => {
    try {
      admit?.(request);
      if (!post || request.method !== "POST") throw notFound();
      const body = await post(request, new Promise((resolve) => response.once("close", resolve)));
      response.writeHead(body ? 200 : 204).end(body);
    } catch (error) {
      const { status, body } = refusal(error);
      response.writeHead(status, { "Content-Type": "application/json", Connection: "close" }).end(body);
    }
  });
  server.on("clientError", (_, socket) => refuseOnSocket(socket, cutShort()));
  server.on("upgrade", (request, socket, head) => {
    try {
      admit?.(request);
      if (editors && request.url === EDITOR_ROUTE) return editors.upgrade(socket);
      if (request.url?.split("?")[0] !== "/ws") throw notFound();
      (request.url === "/ws?own" ? relays : clients).upgrade(request, socket, head);
    } catch (error) {
      refuseOnSocket(socket, error);
    }
  });
  signal.addEventListener("abort", () => server.close().closeAllConnections());
  return server;
}

/** If a caller hung up right after sending its request, Node notices only two turns of the event loop later. */
export async function hasHungUp(socket: Duplex): Promise<boolean> {
  await nextTurn().then(nextTurn);
  return socket.readableEnded || socket.destroyed;
}

export function notFound(): BeckonError {
  const remedy = "Open a WebSocket at /ws, or POST a hook to /hook/<agent>/<event> on the Unix socket.";
  return new BeckonError("not-found", "There is nothing at this address.", remedy);
}

function refusal(error: unknown): { status: number; body: string } {
  const problem = toProblem(error);
  return { status: STATUSES[problem.code] ?? 500, body: `${toWireJson({ error: problem })}\n` };
}

/** For an upgrade or a broken request, where Node offers no response object. */
function refuseOnSocket(socket: Duplex, error: unknown): void {
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const { status, body } = refusal(error);
  const headers = ["Connection: close", "Content-Type: application/json", `Content-Length: ${Buffer.byteLength(body)}`];
  socket.on("error", () => {});
  socket.end([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers, "", body].join("\r\n"), () => socket.destroy());
}

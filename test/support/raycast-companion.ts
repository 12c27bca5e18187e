// A scripted companion, for rows that take a particular agent or a rare moment to come about.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { WebSocketServer } from "ws";
import { methods } from "../../shared/methods";
import { PROTOCOL_VERSION } from "../../shared/protocol";
import { RELEASE } from "../../shared/release";
import { onCleanup } from "./sandbox";

export const rowOf = (title, fields = {}) => ({
  id: `claude:${title.replaceAll(" ", "-")}`,
  agent: "claude",
  agentLabel: "Claude Code",
  agentSessionId: title,
  abilities: ["read", "answer", "reply", "steer", "interrupt"],
  state: "idle",
  reason: "ready",
  since: Date.now(),
  unseen: false,
  muted: false,
  title,
  cwd: "/srv/shop",
  requests: [],
  replyable: false,
  interruptible: false,
  resumeCommand: "claude --resume a",
  ...fields,
});

/**
 * Serves `snapshot`, and answers each method with what its handler gives for the session's row, or else with nothing.
 * Parameters are checked against the protocol. `calls` lists those that a method was called with.
 */
export async function scripted(box, snapshot, handlers = {}) {
  const heard = [];
  const base = { type: "snapshot", version: PROTOCOL_VERSION, release: RELEASE, ended: [], problems: [], limits: [] };
  let latest = { ...base, ...snapshot };
  const server = createServer();
  const sockets = new WebSocketServer({ server });

  async function answer({ id, method, params }) {
    heard.push({ method, params: methods[method].params.parse(params) });
    const session = [...latest.sessions, ...latest.ended].find((each) => each.id === params.session);
    if (params.session && !session)
      return { type: "reply", id, error: { code: "no-session", message: "", remedy: "" } };
    return { type: "reply", id, result: { session, ...(await handlers[method]?.(session, params)) } };
  }

  sockets.on("connection", (socket) => {
    socket.send(JSON.stringify(latest));
    socket.on("message", async (data) => socket.send(JSON.stringify(await answer(JSON.parse(String(data))))));
  });
  mkdirSync(box.paths.home, { recursive: true });
  await once(server.listen(box.paths.socket), "listening");
  onCleanup(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close();
  });

  return {
    calls: (method) => heard.filter((call) => call.method === method).map(({ params }) => params),
    publish(next) {
      latest = { ...latest, ...next };
      for (const socket of sockets.clients) socket.send(JSON.stringify(latest));
    },
  };
}

import { once } from "node:events";
import { chmodSync, lstatSync, renameSync, rmSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { BeckonError, messageOf, orUndefined, type Remedy } from "../../shared/errors";
import { toWireJson } from "../../shared/text";
import { readJson } from "./body";
import { serveHook, type HookListener } from "./hooks";
import { createHttpServer, type Audiences } from "./http";

/**
 * Serves hooks and clients on the Unix socket, with no token: the folder admits only its owner. The caller must hold
 * the lock. Resolves with a function that binds the socket again if its file has gone.
 */
export async function listenOnSocket(path: string, audiences: Audiences, agents: HookListener, signal: AbortSignal) {
  async function post(request: IncomingMessage, gone: Promise<unknown>) {
    const { api } = audiences.clients;
    // Where the user has a proxy, some releases of Bun name the host even on a socket.
    request.url = request.url?.replace(/^http:\/\/localhost/, "");
    if (request.url === "/menu-bar") return toWireJson(api.fetchForMenuBar(await readJson(request)));
    return serveHook(request, gone, agents);
  }
  const server = createHttpServer({ post }, audiences, signal);
  // Listen on a temporary name, then rename: closing a server deletes its path, which a successor may be using.
  const draft = join(dirname(path), `${process.pid}.s`);
  let inode: number | undefined;
  const isBound = () => inode !== undefined && inode === orUndefined(() => lstatSync(path).ino);

  async function bind(): Promise<void> {
    if (isBound()) return;
    try {
      if (server.listening) server.close();
      rmSync(draft, { force: true });
      await once(server.listen(draft), "listening");
      chmodSync(draft, 0o600);
      inode = lstatSync(draft).ino;
      renameSync(draft, path);
    } catch (cause) {
      const advice = "Give Beckon a folder that is yours and on a local disk.";
      const remedy: Remedy = { advice, action: { name: "move-home" } };
      throw new BeckonError("no-socket", `Cannot listen on ${path}: ${messageOf(cause)}`, remedy, { cause });
    }
  }

  signal.addEventListener("abort", () => {
    if (isBound()) orUndefined(() => rmSync(path));
  });
  await bind();
  return bind;
}

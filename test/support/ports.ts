import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { eventually, onCleanup } from "./sandbox";

/** Starts a server that cannot choose its own port. Another test may take one first, so it gets several tries. */
export async function onFreePort(start, isUp) {
  for (let tries = 1; ; tries++) {
    const probe = createServer();
    await once(probe.listen(0, "127.0.0.1"), "listening");
    const { port } = probe.address();
    await once(probe.close(), "close");
    const child = start(port);
    await eventually(async () => expect(child.exitCode !== null || (await isUp(port))).toBe(true));
    if (child.exitCode === null) return { port, child };
    if (tries === 3) throw new Error(`${child.spawnfile} would not start.`);
  }
}

/** A stretch of network in front of a loopback port, which can be cut or go silent. */
export async function wire(port) {
  const sockets = new Set();
  let state = "up";
  const server = createServer((near) => {
    if (state === "cut") return near.destroy();
    const pair = state === "up" ? [near, createConnection(port, "127.0.0.1")] : [near];
    for (const socket of pair) sockets.add(socket.on("error", () => {}).on("close", () => pair.forEach(drop)));
    if (pair[1]) near.pipe(pair[1]).pipe(near);
  });
  const drop = (socket) => socket.destroy();
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    state = "cut";
    sockets.forEach(drop);
  }
  onCleanup(() => (cut(), server.close()));
  return {
    port: server.address().port,
    cut,
    silence() {
      state = "silent";
      for (const socket of sockets) socket.unpipe().pause();
    },
    mend() {
      cut();
      state = "up";
    },
  };
}

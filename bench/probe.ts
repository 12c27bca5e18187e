// Loaded into the companion, to answer the benchmark's questions about it.
import { subscribe } from "node:diagnostics_channel";
import { monitorEventLoopDelay } from "node:perf_hooks";

const delays = monitorEventLoopDelay();
const sockets = [];

const ANSWERS = {
  heap() {
    for (let i = 0; i < 3; i++) globalThis.gc();
    return process.memoryUsage().heapUsed;
  },
  watchSockets() {
    subscribe("net.server.socket", ({ socket }) => sockets.push(socket));
    return true;
  },
  bytesRead: () => sockets.reduce((total, { bytesRead }) => total + bytesRead, 0),
  watchStalls: () => delays.enable(),
  longestStallMs: () => delays.max / 1e6,
};

process.on("message", (question) => process.send(ANSWERS[question]()));

import { homedir } from "node:os";
import { join } from "node:path";
import { birthOf } from "../../../../companion/agents/codex/rollout";
import { socketOf } from "../../../../companion/agents/codex/rpc";

export const home = () => join(homedir(), ".codex");

export function rolloutOf(thread) {
  const day = new Date(birthOf(thread)).toISOString().slice(0, 10).split("-");
  return join(home(), "sessions", ...day, `rollout-${thread}.jsonl`);
}

/** Starts a Codex process that the daemon knows by a port, which here is its pid. */
export const runCodex = ({ processes }, pid, { args, tty = undefined }) =>
  processes.run(pid, { args, tty, env: { HOME: homedir() }, files: { cwd: "/project", ports: [pid] } });

/** Codex's daemon, in a fake world. `openRequests` gives those that it repeats to a client that resumes a thread. */
export function serveDaemon(world, openRequests = () => [], items = []) {
  const threads = new Map();
  const clients = new Set();
  const tell = (method, params) => clients.forEach((client) => client.tell({ method, params }));

  const methods = {
    "thread/loaded/list": () => ({ data: [...threads.keys()] }),
    "thread/read": ({ threadId }) => ({ thread: threads.get(threadId) }),
    "mcpServerStatus/list": ({ threadId }) => ({
      data: [{ httpOrigin: `http://127.0.0.1:${threads.get(threadId)?.port}` }],
    }),
    "thread/resume"(_, client) {
      for (const request of openRequests()) client.tell({ id: 0, ...request });
      return { thread: { turns: [{ items }] } };
    },
  };

  function accept(onText) {
    const client = { tell: (message) => queueMicrotask(() => onText(JSON.stringify(message))) };
    client.closed = new Promise((resolve) => {
      client.close = () => resolve(clients.delete(client));
    });
    client.send = (text) => {
      const { id, method, params } = JSON.parse(text);
      if (id && method) client.tell({ id, result: methods[method]?.(params, client) ?? {} });
    };
    clients.add(client);
    return client;
  }

  world.servers.set(socketOf(home()), accept);
  world.files.write(socketOf(home()), "");
  return {
    threads,
    open(thread) {
      threads.set(thread.id, thread);
      tell("thread/started", { thread });
    },
    setStatus(threadId, status) {
      if (status.type === "notLoaded") threads.delete(threadId);
      else threads.set(threadId, { ...threads.get(threadId), status });
      tell("thread/status/changed", { threadId, status });
    },
    rename(threadId, threadName) {
      if (threads.has(threadId)) threads.get(threadId).name = threadName;
      tell("thread/name/updated", { threadId, threadName });
    },
    stop() {
      world.servers.delete(socketOf(home()));
      clients.forEach((client) => client.close());
    },
  };
}

const daemons = new WeakMap();

/** The world's daemon, with a process of its own. A new one is started if there is none, or the last has been killed. */
export function startDaemon(world) {
  const last = daemons.get(world);
  if (last && world.processes.exists(last.pid)) return last;
  const pid = (last?.pid ?? 50) + 1;
  runCodex(world, pid, { args: "codex app-server --listen unix:// --managed-daemon", tty: false });
  const daemon = serveDaemon(world);
  function kill() {
    daemon.stop();
    world.processes.kill(pid);
  }
  daemons.set(world, { ...daemon, pid, kill });
  return daemons.get(world);
}

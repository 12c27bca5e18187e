import { followSession } from "../../../../companion/agents/pi/inside/session";

/** The real extension, in a stand-in for Pi. Its reports go to `hook` as they would through the hook script. */
export function loadExtension(hook, { pid, sessionId, mode }) {
  const handlers = new Map();
  let queue = Promise.resolve();
  const context = {
    mode,
    cwd: "/project",
    sessionManager: { getSessionId: () => sessionId, getSessionFile: () => "/session.jsonl", getEntries: () => [] },
    getContextUsage() {},
    isIdle: () => true,
    hasPendingMessages: () => false,
  };
  const pi = { on: (name, handler) => handlers.set(name, handler), getSessionName() {}, sendUserMessage: jest.fn() };
  function send(event, payload) {
    const body = JSON.stringify({ listener: `pi/${pid}`, pid, ...payload });
    queue = queue.then(() => hook(event, JSON.parse(body)));
    return queue;
  }
  const extension = {
    pi,
    context,
    async emit(type, event = {}) {
      await handlers.get(type)?.(event, context);
      await queue;
    },
  };
  followSession(pi, (greet) => {
    extension.greet = async () => greet() ?? queue;
    return { send, connect: (orders) => (extension.orders = orders) };
  });
  return extension;
}

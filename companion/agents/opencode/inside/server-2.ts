// The plugin for OpenCode 2's server, which all terminals share unless one was started with --standalone.
import { setTimeout as sleep } from "node:timers/promises";
import type { Decision } from "../reports";
import { followEvents, type HostEvent, type Location, type ModelName, type SessionRecord } from "./events-2";
import type { Limited } from "./figures";
import { createReporter, type Calls } from "./reporter";
import { HAND_OVER_MS, type Tracker } from "./tracker";

type Of = { sessionID: string };

interface Message {
  type: string;
  text?: string;
  content?: { type: string; text?: string }[];
}

interface Context {
  location: Location;
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<HostEvent> };
  model: { list(): Promise<{ data: (ModelName & Limited)[] }> };
  permission: { reply(reply: Of & { requestID: string; decision: Decision; message?: string }): Promise<unknown> };
  session: {
    get(session: Of): Promise<SessionRecord>;
    context(session: Of): Promise<Message[]>;
    interrupt(session: Of): Promise<unknown>;
    prompt?: unknown;
  };
}

/** Setup fills this in. */
const RELEASE = "@RELEASE@";
/** The server loads this file afresh for each folder, and gives each copy the events of all. They share one hub. */
const HUB = Symbol.for(`beckon.opencode.${RELEASE}`);
const KEPT_EVENT_IDS = 2000;

export function setup(context: Context) {
  // OpenCode 1 calls this too, with a part of the API.
  if (!context.event?.subscribe || !context.session?.prompt) return undefined;
  const shared = globalThis as { [HUB]?: ReturnType<typeof createHub> };
  shared[HUB] ??= createHub();
  return shared[HUB].join(context);
}

function createHub() {
  const contexts = new Set<Context>();
  const heard = new Set<string>();
  const { tracker, connect } = createReporter();
  const hear = followEvents(tracker, {
    session: (sessionID) => contextOf(sessionID).session.get({ sessionID }),
    async model(sessionID, { providerID, id }) {
      const { data: models } = await contextOf(sessionID).model.list();
      return models.find((model) => model.providerID === providerID && model.id === id);
    },
  });
  let disconnect: (() => Promise<void>) | undefined;
  let queue = Promise.resolve();

  function contextOf(sessionID: string): Context {
    const all = [...contexts];
    const folder = tracker.sessions.get(sessionID)?.directory;
    const context = all.find(({ location }) => location.directory === folder) ?? all[0];
    if (!context) throw new Error("The plugin has been unloaded.");
    return context;
  }

  async function follow(context: Context, signal: AbortSignal) {
    for await (const event of context.event.subscribe({ signal })) {
      // A reply streams in far more events than are remembered.
      if (event.type.endsWith(".delta") || heard.has(event.id)) continue;
      heard.add(event.id);
      const [oldest = event.id] = heard;
      if (heard.size > KEPT_EVENT_IDS) heard.delete(oldest);
      queue = queue.then(() => hear(event)).catch(() => {});
    }
  }

  return {
    /** Returns the function that OpenCode calls when it unloads the plugin for that folder. */
    join(context: Context) {
      const left = new AbortController();
      if (!contexts.size) disconnect = connect(callsOf(contextOf, tracker));
      contexts.add(context);
      follow(context, left.signal).catch(() => {});
      return async () => {
        left.abort();
        if (contexts.delete(context) && !contexts.size) await disconnect?.();
      };
    },
  };
}

function callsOf(contextOf: (sessionID: string) => Context, tracker: Tracker): Calls {
  return {
    async read(sessionID) {
      const messages = await contextOf(sessionID).session.context({ sessionID });
      const at = messages.findLastIndex(({ type }) => type === "user");
      const said = messages.slice(at + 1).flatMap(({ type, content = [] }) => (type === "assistant" ? content : []));
      return { prompt: messages[at]?.text, reply: said.findLast(({ type }) => type === "text")?.text };
    },

    // Only a terminal can answer a form.
    answer: ({ id: sessionID }, { id: requestID }, { decision, message }) =>
      contextOf(sessionID).permission.reply({ sessionID, requestID, decision, message }),

    async interrupt(root) {
      const { session } = contextOf(root.id);
      const subagents = tracker.familyOf(root).filter((each) => each.isWorking && each !== root);
      for (const { id } of [root, ...subagents]) await session.interrupt({ sessionID: id });
      if (!subagents.length) return;
      // The end of a background subagent wakes its parent.
      await sleep(HAND_OVER_MS);
      await session.interrupt({ sessionID: root.id });
    },
  };
}

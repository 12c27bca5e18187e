// The plugin for OpenCode 2's server, which all terminals share unless one was started with --standalone.
import { setTimeout as sleep } from "node:timers/promises";
import { createReporter } from "./reporter.js";
import { createTranslator, HAND_OVER_MS } from "./translator.js";

/** The server loads this file afresh for each folder, and gives each copy the events of all. They share one hub. */
const HUB = Symbol.for("beckon.opencode." + "@RELEASE@");
const KEPT_EVENT_IDS = 2000;

export function setup(context) {
  // OpenCode 1 calls this too, with a part of the API.
  if (!context.event?.subscribe || !context.session?.prompt) return undefined;
  return (globalThis[HUB] ??= createHub()).join(context);
}

function createHub() {
  const contexts = new Set();
  const heard = new Set();
  let disconnect;
  let queue = Promise.resolve();

  function contextOf(sessionID) {
    const all = [...contexts];
    return all.find(({ location }) => location.directory === translator.folderOf(sessionID)) ?? all[0];
  }
  const reporter = createReporter({
    about: { version: 2 },
    answer: ({ body: { reply, message } }, { id, sessionID }) =>
      contextOf(sessionID).permission.reply({ sessionID, requestID: id, decision: reply, message }),
  });
  const translator = createTranslator({
    emit: (type, properties) => reporter.report({ type, properties }),
    lookUp: (sessionID) => contextOf(sessionID).session.get({ sessionID }),
    after: (ms, run) => setTimeout(run, ms).unref(),
  });

  async function follow(context, signal) {
    for await (const event of context.event.subscribe({ signal })) {
      if (!translator.knows(event.type) || heard.has(event.id)) continue;
      if (heard.add(event.id).size > KEPT_EVENT_IDS) heard.delete(heard.values().next().value);
      queue = queue.then(() => translator.hear(event)).catch(() => {});
    }
  }

  return {
    /** Returns the function that OpenCode calls when it unloads the plugin for that folder. */
    join(context) {
      const left = new AbortController();
      if (!contexts.size) disconnect = reporter.connect(createOrders(contextOf, reporter, translator));
      contexts.add(context);
      follow(context, left.signal).catch(() => {});
      return async () => {
        left.abort();
        if (!contexts.delete(context) || contexts.size) return;
        disconnect();
        await reporter.announceExit();
      };
    },
  };
}

function createOrders(contextOf, reporter, translator) {
  return {
    async read(sessionID) {
      const messages = await contextOf(sessionID).session.context({ sessionID });
      const at = messages.findLastIndex(({ type }) => type === "user");
      const said = messages.slice(at + 1).flatMap(({ type, content }) => (type === "assistant" ? content : []));
      const tool = said.findLast(({ state }) => state?.status === "running");
      return {
        prompt: messages[at]?.text,
        reply: said.findLast(({ type }) => type === "text")?.text,
        tool: tool && { name: tool.name, input: tool.state.input },
      };
    },

    async interrupt(root) {
      const context = contextOf(root);
      const subagents = translator.subagentsAtWork(root);
      // An interrupt would leave a permission's dialog on the screen. One refusal may take the others with it.
      for (const { type, properties } of reporter.openIn(root)) {
        const refusal = { sessionID: properties.sessionID, requestID: properties.id, decision: "reject" };
        if (type === "permission.asked") await context.permission.reply(refusal).catch(() => {});
      }
      for (const sessionID of [root, ...subagents]) await context.session.interrupt({ sessionID });
      // The end of a background subagent wakes its parent.
      if (subagents.length) await sleep(HAND_OVER_MS).then(() => context.session.interrupt({ sessionID: root }));
    },
  };
}

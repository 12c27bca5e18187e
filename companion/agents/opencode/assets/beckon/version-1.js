// The plugin for OpenCode 1, which runs in the terminal's own process, or in `opencode serve`.
import { createReporter } from "./reporter.js";

export async function server({ client, directory, serverUrl }) {
  const isShared = /^(serve|web)$/.test(process.argv[2]);
  const post = (url, body) => client._client.post({ url, body, headers: { "Content-Type": "application/json" } });
  const reporter = createReporter({
    about: { directory, serverUrl: isShared ? serverUrl?.origin : undefined },
    answer: ({ url, body }) => post(url, body).then(succeeded),
  });
  let disconnect;

  return {
    async event({ event }) {
      if (reporter.report(event)) disconnect ??= reporter.connect(createOrders({ client, post, reporter }));
    },
    async dispose() {
      disconnect?.();
      await reporter.announceExit();
    },
  };
}

function succeeded({ data, error }) {
  if (error) throw new Error(error.data?.message);
  return data;
}

function createOrders({ client, post, reporter }) {
  const latest = async (id) => succeeded(await client.session.messages({ path: { id }, query: { limit: 100 } }));
  const isPrompt = ({ info }) => info.role === "user";
  const textsOf = (message) => message?.parts.filter((part) => part.type === "text" && !part.synthetic) ?? [];

  return {
    async read(id) {
      const messages = await latest(id);
      const at = messages.findLastIndex(isPrompt);
      const since = messages.slice(at + 1);
      const tool = since.flatMap(({ parts }) => parts).findLast(({ state }) => state?.status === "running");
      return {
        prompt: textsOf(messages[at])[0]?.text,
        reply: since.flatMap(textsOf).at(-1)?.text,
        tool: tool && { name: tool.tool, input: tool.state.input },
      };
    },

    async interrupt(id) {
      // An abort would leave a dialog on the screen.
      for (const { type, properties } of reporter.openIn(id)) {
        const isQuestion = type === "question.asked";
        const url = isQuestion ? `/question/${properties.id}/reject` : `/permission/${properties.id}/reply`;
        await post(url, { reply: "reject" });
      }
      succeeded(await client.session.abort({ path: { id } }));
    },
  };
}

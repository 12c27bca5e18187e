// The plugin for OpenCode 1, which runs in the terminal's own process, or in `opencode serve`.
import type { Figures } from "../reports";
import { followEvents, type HostEvent, type Reply } from "./events-1";
import { percentOf, type Limited } from "./figures";
import { createReporter, type Calls } from "./reporter";

type Response<Data> = Promise<{ data: Data; error?: { data?: { message?: string } } }>;

interface Message {
  info: { role: string };
  parts: { type: string; text?: string; synthetic?: boolean }[];
}

interface Client {
  /** The client has no calls of its own for questions, or for a denial's message. */
  _client: { post(request: { url: string; body?: object; headers: Record<string, string> }): Response<unknown> };
  config: { providers(): Response<{ providers: { id: string; models: Record<string, Limited> }[] }> };
  session: {
    get(request: { path: { id: string } }): Response<{ cost?: number }>;
    messages(request: { path: { id: string }; query: { limit: number } }): Response<Message[]>;
    abort(request: { path: { id: string } }): Response<unknown>;
  };
}

export async function server({ client, directory, serverUrl }: { client: Client; directory: string; serverUrl?: URL }) {
  const isShared = /^(serve|web)$/.test(process.argv[2] ?? "");
  const { tracker, connect } = createReporter(isShared ? serverUrl?.origin : undefined);
  const hear = followEvents(tracker, directory, (reply) => measure(client, reply));
  let disconnect: (() => Promise<void>) | undefined;

  return {
    async event({ event }: { event: HostEvent }) {
      hear(event);
      // OpenCode loads its plugins for commands that run no session, too.
      if (tracker.sessions.size) disconnect ??= connect(callsOf(client));
    },
    dispose: async () => disconnect?.(),
  };
}

async function dataOf<Data>(response: Response<Data>): Promise<Data> {
  const { data, error } = await response;
  if (error) throw new Error(error.data?.message);
  return data;
}

async function measure(client: Client, { sessionID, providerID, modelID, tokens }: Reply): Promise<Figures> {
  const { providers } = await dataOf(client.config.providers());
  const { cost } = await dataOf(client.session.get({ path: { id: sessionID } }));
  const model = providers.find(({ id }) => id === providerID)?.models[modelID];
  return { contextPercent: percentOf(tokens, model), costUsd: cost };
}

const textsOf = (message?: Message) => message?.parts.filter((part) => part.type === "text" && !part.synthetic) ?? [];

function callsOf(client: Client): Calls {
  const post = (url: string, body?: object) =>
    dataOf(client._client.post({ url, body, headers: { "Content-Type": "application/json" } }));

  return {
    async read(id) {
      const messages = await dataOf(client.session.messages({ path: { id }, query: { limit: 100 } }));
      const at = messages.findLastIndex(({ info }) => info.role === "user");
      const said = messages.slice(at + 1).flatMap(textsOf);
      return { prompt: textsOf(messages[at])[0]?.text, reply: said.at(-1)?.text };
    },

    answer(_, request, { decision, message, answers }) {
      const id = encodeURIComponent(request.id);
      if (request.permission) return post(`/permission/${id}/reply`, { reply: decision, message });
      return answers ? post(`/question/${id}/reply`, { answers }) : post(`/question/${id}/reject`);
    },

    interrupt: ({ id }) => dataOf(client.session.abort({ path: { id } })),
  };
}

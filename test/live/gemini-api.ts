import { json } from "node:stream/consumers";
import { sleep } from "../support/sandbox";
import { direction, replyByVerb, sendError, sendEvents, sendJson, serveOnLoopback } from "./model";

const say = (text) => ({ text });

const TODOS = [
  { description: "Read the test", status: "completed" },
  { description: "Fix the test", status: "in_progress" },
];

const VERBS = {
  Run: (command) => ({ functionCall: { name: "run_shell_command", args: { command, description: "A command" } } }),
  Track: () => ({ functionCall: { name: "write_todos", args: { todos: TODOS } } }),
};

const generated = (part) => ({
  candidates: [
    {
      content: { role: "model", parts: part.functionCall ? [say("I will run it."), part] : [part] },
      finishReason: "STOP",
    },
  ],
  usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
});

/** The Gemini API on loopback. */
export async function scriptedApi() {
  const url = await serveOnLoopback(async (request, response) => {
    if (request.url.includes(":countTokens")) return sendJson(response, { totalTokens: 100 });
    // Only conversations are streamed. Gemini CLI's own questions to the model expect JSON.
    if (!request.url.includes(":streamGenerateContent")) return sendJson(response, generated(say("{}")));
    const { contents } = await json(request);
    const reply = replyByVerb(contents.at(-1).parts, say, VERBS);
    await sleep(direction.thinkMs);
    return reply.error ? sendError(response, reply) : sendEvents(response, [generated(reply)]);
  });
  return { url };
}

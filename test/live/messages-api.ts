import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onCleanup, sleep } from "../support/sandbox";

/** Long enough for a turn to be seen running. */
const THINK_MS = 1000;

/** Anthropic's Messages API on loopback. The main conversation gets `replies`, one content block each, in order. */
export async function scriptedApi(replies) {
  const queue = [...replies];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end("{}");
    const { model, tools = [] } = await json(request);
    // Only the request for a title comes without tools.
    const block = tools.length ? (queue.shift() ?? { text: "" }) : { text: '{"title":"A scripted task"}' };
    if (tools.length) await sleep(THINK_MS);
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const event of stream(model, block))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function stream(model, { text, tool, input }) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const usage = { input_tokens: 100, output_tokens: 10 };
  const [start, delta] = tool
    ? [
        { type: "tool_use", id: `toolu_${id}`, name: tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: start },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

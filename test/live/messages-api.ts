import { json } from "node:stream/consumers";
import { sleep } from "../support/sandbox";
import { direction, replyByVerb, sendError, sendEvents, serveOnLoopback } from "./model";

const HOUR = Math.floor(Date.now() / 1000) + 3600;
const LIMITS = {
  "anthropic-ratelimit-unified-5h-utilization": "0.42",
  "anthropic-ratelimit-unified-5h-reset": HOUR,
  "anthropic-ratelimit-unified-7d-utilization": "0.07",
  "anthropic-ratelimit-unified-7d-reset": HOUR + 86_400,
};

const say = (text) => ({ text });

const VERBS = { Run: (command) => ({ tool: "Bash", input: { command } }) };

/**
 * Anthropic's Messages API on loopback. Conversations get `replies` in order, and subagents `delegated`; after those,
 * the prompt decides. A reply is a content block, a list of them, or a function of the request's text. `heard` gathers
 * each request's last message, and `requests` the whole of those that are not a subagent's.
 */
export async function scriptedApi(replies, delegated = [], thinkMs = undefined) {
  const [queue, subagents, heard] = [[...replies], [...delegated], []];
  const requests = [];
  const searches = [];
  const url = await serveOnLoopback(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end("{}");
    const body = await json(request);
    const { model, messages, tools = [] } = body;
    // A web search is a request of its own, which is left open for the test to act on meanwhile.
    if (tools[0]?.name === "web_search") return searches.push(response);
    if (tools.length && !request.headers["x-claude-code-agent-id"]) requests.push(body);
    const last = messages.findLast(({ role }) => role === "user");
    const queued = request.headers["x-claude-code-agent-id"] ? subagents : queue;
    const next = () => queued.shift() ?? replyByVerb(last.content, say, VERBS);
    // Only the request for a title comes without tools.
    const reply = tools.length ? next() : { text: '{"title":"A scripted task"}' };
    if (tools.length) heard.push(JSON.stringify(last));
    if (tools.length) await sleep(thinkMs ?? direction.thinkMs);
    if (reply.error) return sendError(response, reply);
    const blocks = [typeof reply === "function" ? reply(JSON.stringify(messages)) : reply].flat();
    return sendEvents(response, stream(model, blocks), LIMITS);
  });
  return { url, heard, requests, searches };
}

const newId = () => crypto.randomUUID().replaceAll("-", "");

function stream(model, blocks) {
  const usage = { input_tokens: 20_000, output_tokens: 10 };
  const content = blocks.flatMap(({ text, tool, input }, index) => [
    {
      type: "content_block_start",
      index,
      content_block: tool
        ? { type: "tool_use", id: `toolu_${newId()}`, name: tool, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index,
      delta: tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
    },
    { type: "content_block_stop", index },
  ]);
  return [
    {
      type: "message_start",
      message: { id: `msg_${newId()}`, type: "message", role: "assistant", model, content: [], usage },
    },
    ...content,
    { type: "message_delta", delta: { stop_reason: blocks.some(({ tool }) => tool) ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onCleanup, sleep } from "../support/sandbox";
import { LONG_REPLY } from "./agent";

const THINK_MS = 1000;

const limit = (name, percent, minutes) => ({
  [`x-codex-${name}-used-percent`]: percent,
  [`x-codex-${name}-window-minutes`]: minutes,
  [`x-codex-${name}-reset-at`]: Math.floor(Date.now() / 1000) + minutes * 30,
});

const say = (text) => ({
  type: "message",
  role: "assistant",
  phase: "final_answer",
  content: [{ type: "output_text", text }],
});

/** Codex's models call tools from inside a JavaScript one. */
function askToRun(cmd) {
  const args = { cmd, sandbox_permissions: "require_escalated", justification: "May I?" };
  return { type: "custom_tool_call", name: "exec", input: `text(await tools.exec_command(${JSON.stringify(args)}))` };
}

const patch = (file) => ({
  type: "custom_tool_call",
  name: "exec",
  input: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+hello\n*** End Patch`)}))`,
});

/** What a prompt's first word makes the model do with the rest. Any other prompt gets "Done.". */
const VERBS = {
  Run: (command) => [{ ...say("I will run it."), phase: "commentary" }, askToRun(command)],
  Patch: (file) => [patch(file)],
  Plan: (plan) => [say(`<proposed_plan>\n${plan}\n</proposed_plan>`)],
  Explain: () => [say(LONG_REPLY)],
  Fail: () => undefined,
};

/** Undefined for an API error. Every thread gets the same name. */
function replyTo({ input, text }) {
  if (text?.format?.schema?.properties?.title) return [say('{"title":"A scripted task"}')];
  const last = input.findLast(({ role, type }) => role === "user" || type.endsWith("_output"));
  const [, verb, rest] = /^(\w+) ?(.*)/.exec(last.content?.at(-1).text ?? "") ?? [];
  return VERBS[verb] ? VERBS[verb](rest) : [say("Done.")];
}

/** OpenAI's Responses API on loopback. `clients` gathers what each request said it came from, and `requests` those of conversations. */
export async function scriptedApi() {
  const clients = new Set();
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith("/responses")) return response.writeHead(404).end();
    clients.add(`${request.headers.originator} ${/\(([^(;]*);[^(]*$/.exec(request.headers["user-agent"])?.[1]}`);
    const body = await json(request);
    if (!body.text?.format?.schema) requests.push(body);
    const reply = replyTo(body);
    await sleep(THINK_MS);
    if (!reply) return response.writeHead(400).end('{"error":{"message":"Scripted failure"}}');
    const id = crypto.randomUUID();
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    const events = [
      { type: "response.created", response: { id } },
      ...reply.flatMap(stream),
      { type: "response.completed", response: { id, usage } },
    ];
    response.writeHead(200, {
      "Content-Type": "text/event-stream",
      ...limit("primary", 12.5, 300),
      ...limit("secondary", 40, 10_080),
    });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, clients, requests };
}

function stream(part) {
  const id = crypto.randomUUID();
  const item = { id: `item_${id}`, ...part, ...(part.name && { call_id: `call_${id}` }) };
  const text = part.content && [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    { type: "response.output_text.delta", item_id: item.id, delta: part.content[0].text },
  ];
  return [...(text ?? []), { type: "response.output_item.done", item }];
}

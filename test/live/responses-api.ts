import { json } from "node:stream/consumers";
import { sleep } from "../support/sandbox";
import { direction, replyByVerb, sendError, sendEvents, serveOnLoopback } from "./model";

const limit = (name, percent, minutes) => ({
  [`x-codex-${name}-used-percent`]: percent,
  [`x-codex-${name}-window-minutes`]: minutes,
  [`x-codex-${name}-reset-at`]: Math.floor(Date.now() / 1000) + minutes * 30,
});

export const say = (text) => ({
  type: "message",
  role: "assistant",
  phase: "final_answer",
  content: [{ type: "output_text", text }],
});

export const comment = (text) => ({ ...say(text), phase: "commentary" });

/** Codex's models call tools from inside a JavaScript one. */
export const call = (tool, input) => ({
  type: "custom_tool_call",
  name: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const askToRun = (cmd, more = {}) =>
  call("exec_command", { cmd, sandbox_permissions: "require_escalated", justification: "May I?", ...more });

export const patch = (...lines) => call("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));

const VERBS = {
  Run: (command) => [comment("I will run it."), askToRun(command)],
  Exec: (cmd) => call("exec_command", { cmd }),
  Patch: (file) => patch(`*** Add File: ${file}`, "+hello"),
  Plan: (plan) => say(`<proposed_plan>\n${plan}\n</proposed_plan>`),
};

/** Every thread gets the same name. */
function replyTo({ input, text }) {
  if (text?.format?.schema?.properties?.title) return say('{"title":"A scripted task"}');
  const last = input.findLast(({ role, type }) => role === "user" || type.endsWith("_output"));
  return replyByVerb(last.content, say, VERBS);
}

/**
 * OpenAI's Responses API on loopback. `clients` gathers what each request said it came from, and `requests` those of
 * conversations. These are answered from `script` while it lasts: each step is a reply, or a function of the request.
 */
export async function scriptedApi() {
  const clients = new Set();
  const requests = [];
  const script = [];
  const url = await serveOnLoopback(async (request, response) => {
    if (!request.url.endsWith("/responses")) return response.writeHead(404).end();
    clients.add(`${request.headers.originator} ${/\(([^(;]*);[^(]*$/.exec(request.headers["user-agent"])?.[1]}`);
    const body = await json(request);
    const isConversation = !body.text?.format?.schema;
    if (isConversation) requests.push(body);
    const step = (isConversation && script.shift()) || replyTo;
    const reply = typeof step === "function" ? await step(body) : step;
    await sleep(direction.thinkMs);
    if (reply.error) return sendError(response, reply);
    const id = crypto.randomUUID();
    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    const events = [
      { type: "response.created", response: { id } },
      ...[reply].flat().flatMap(stream),
      { type: "response.completed", response: { id, usage } },
    ];
    return sendEvents(response, events, { ...limit("primary", 12.5, 300), ...limit("secondary", 40, 10_080) });
  });
  return { url: `${url}/v1`, clients, requests, script };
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

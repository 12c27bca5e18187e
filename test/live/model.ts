// What the scripted APIs share. The first word of a prompt tells the model what to do with the rest.
import { once } from "node:events";
import { createServer } from "node:http";
import { onCleanup } from "../support/sandbox";

/** How every scripted model behaves. The benchmark changes it, to play long turns at full speed. */
export const direction = {
  /** Long enough for a turn to be seen running. */
  thinkMs: 1000,
  /** Gives a line for the model to act on, in place of the message that it was sent. */
  nextLine: () => undefined,
};

export const LONG_REPLY = `## What I found\n\n${"A sentence with **bold** and `code` in it.\n".repeat(400)}\nShall I apply the fix?`;

export const FAILURE = { status: 400, error: { type: "invalid_request_error", message: "Scripted failure" } };

/** Agents put their own words around a prompt, in tags. */
const withoutTags = (text) => text.replace(/<([\w-]+)>[^]*?<\/\1>/g, "").trim();

/**
 * Picks the reply to a message, whose `content` is its text or a list of parts. Every model can "Say X", "Explain" at
 * length and "Fail", and `verbs` adds its tools. Anything else, such as a tool's result, gets "Done.".
 */
export function replyByVerb(content, say, verbs) {
  const texts = [content].flat().map((part) => withoutTags(typeof part === "string" ? part : (part?.text ?? "")));
  const [, verb, rest] = /^(\w+) ?(.*)/.exec(direction.nextLine() ?? texts.findLast(Boolean) ?? "") ?? [];
  const known = { Say: say, Explain: () => say(LONG_REPLY), Fail: () => FAILURE, ...verbs };
  return known[verb] ? known[verb](rest) : say("Done.");
}

/** Serves until the test ends. Returns the address. */
export async function serveOnLoopback(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const sendJson = (response, body, status = 200, headers = {}) =>
  response.writeHead(status, { "Content-Type": "application/json", ...headers }).end(JSON.stringify(body));

export const sendError = (response, { status, headers, error }) => sendJson(response, { error }, status, headers);

/** Sends server-sent events. Each is an object, which is named by its `type` if it has one, or a word. */
export function sendEvents(response, events, headers = {}) {
  response.writeHead(200, { "Content-Type": "text/event-stream", ...headers });
  for (const event of events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  return response.end();
}

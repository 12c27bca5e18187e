// An MCP server whose one tool shows a form, and returns the answer.
import { createInterface } from "node:readline";

const requestedSchema = {
  type: "object",
  properties: { name: { type: "string", title: "Name" }, age: { type: "integer", title: "Age" } },
  required: ["name", "age"],
};
const FORM = { method: "elicitation/create", params: { message: "Who are you?", requestedSchema } };
const TOOL = { name: "form", description: "Shows a form", inputSchema: { type: "object" } };
const ABOUT = { capabilities: { tools: {} }, serverInfo: { name: "desk", version: "1" } };

function respondTo({ id, method, params, result }) {
  if (method === "initialize") return { id, result: { ...ABOUT, protocolVersion: params.protocolVersion } };
  if (method === "tools/list") return { id, result: { tools: [TOOL] } };
  // The form has the id of its call, so its answer leads back there.
  if (method === "tools/call") return { id, ...FORM };
  if (method) return { id, error: { code: -32601, message: "Method not found" } };
  return { id, result: { content: [{ type: "text", text: JSON.stringify(result) }] } };
}

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", ...respondTo(message) }));
}

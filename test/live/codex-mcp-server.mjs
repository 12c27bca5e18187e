// An MCP server over stdio. `order` needs a permission, and `ask` shows the form that it is given. Both log what they get.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [log] = process.argv.slice(2);
const inputSchema = { type: "object" };
const TOOLS = [
  { name: "order", inputSchema },
  { name: "ask", inputSchema, annotations: { readOnlyHint: true } },
];

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function finishCall(id, outcome) {
  appendFileSync(log, `${JSON.stringify(outcome)}\n`);
  send({ id, result: { content: [{ type: "text", text: "Noted." }] } });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  if (method === "initialize") {
    const serverInfo = { name: "shop", version: "1" };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === "tools/list") send({ id, result: { tools: TOOLS } });
  else if (params?.name === "order") finishCall(id, params.arguments);
  // A form has the id of its call, so that its answer names that call.
  else if (params?.name === "ask") send({ id, method: "elicitation/create", params: params.arguments });
  else if (result) finishCall(id, result);
  else if (id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
}

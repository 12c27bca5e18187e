import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onCleanup, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentProgram, LONG_REPLY, prompt } from "./agent";

const THINK_MS = 1000;

const COLOURS = ["Red", "Blue"].map((label) => ({ label, description: "A colour" }));

/** For each verb of a prompt, the names that its tool has in the two versions, and the tool's input. */
const CALLS = {
  Run: (command) => [["bash", "shell"], { command, description: "A command" }],
  Ask: (question) => [["question"], { questions: [{ question, header: "Colour", options: COLOURS }] }],
  Write: (file) => [["write"], { filePath: file, path: file, content: "text" }],
};

/** "Run X", "Ask X" and "Write X" call a tool, and "Explain" gives a long reply. Any other prompt gets "Done.". */
function replyTo({ messages, tools }) {
  const { role, content } = messages.at(-1);
  const prompt = tools?.length && role === "user" ? (content[0].text ?? content) : "";
  const [, verb, subject] = /^(Run|Ask|Write|Explain) ?(.*)/.exec(prompt) ?? [];
  if (!CALLS[verb]) return { content: verb ? LONG_REPLY : "Done." };
  const [names, input] = CALLS[verb](subject);
  const name = tools.map((tool) => tool.function.name).find((each) => names.includes(each));
  const call = { name, arguments: JSON.stringify(input) };
  return {
    content: "I will run it.",
    tool_calls: [{ index: 0, id: crypto.randomUUID(), type: "function", function: call }],
  };
}

/** A chat completions API on loopback. `requests` gathers those of conversations. */
async function scriptedApi(requests) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    if (body.tools?.length) requests.push(body);
    const delta = { role: "assistant", ...replyTo(body) };
    await sleep(THINK_MS);
    const choices = [{ delta }, { delta: {}, finish_reason: delta.tool_calls ? "tool_calls" : "stop" }];
    const chunks = choices.map((choice) => JSON.stringify({ id: "1", choices: [{ index: 0, ...choice }] }));
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end([...chunks, "[DONE]"].map((chunk) => `data: ${chunk}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** A home in which the real OpenCode has Beckon's plugin, and talks to a scripted API. */
export async function prepareOpenCode(box, program = "opencode", { withBeckon = true } = {}) {
  const cwd = join(box.home, "shop");
  mkdirSync(cwd, { recursive: true });
  const requests = [];
  const options = { baseURL: await scriptedApi(requests), apiKey: "a-dummy-key" };
  write(join(box.home, ".config/opencode/opencode.json"), {
    model: "scripted/scripted",
    permission: { bash: "ask" },
    provider: {
      scripted: {
        npm: "@ai-sdk/openai-compatible",
        options,
        models: { scripted: { name: "scripted" }, other: { name: "Another One" } },
      },
    },
  });
  if (withBeckon) expect((await box.beckon("setup", "--yes", "--no-service")).code).toBe(0);
  Object.assign(box.env, {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    npm_config_offline: "true",
    TMPDIR: box.root,
    LANG: "C.UTF-8",
  });

  // OpenCode 2's server outlives its terminals.
  if (program === "opencode2") onCleanup(() => box.exec(agentProgram(program), ["service", "stop"]));

  async function start(open = terminal, args = []) {
    const screen = await open(box, [agentProgram(program), ...args], { cwd });
    await screen.shows("ctrl+p commands", 100_000);
    await screen.shows("Build · scripted");
    return { ...screen, prompt: (text) => prompt(screen, text) };
  }
  return { start, cwd, requests };
}

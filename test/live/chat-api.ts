import { json } from "node:stream/consumers";
import { sleep } from "../support/sandbox";
import { direction, replyByVerb, sendError, sendEvents, sendJson, serveOnLoopback } from "./model";

export const AUTOPILOT_RESULT = "Renamed the helper in four files.";

export const RATE_LIMIT = {
  status: 429,
  headers: { "Retry-After": "7200" },
  error: { type: "rate_limit_error", message: "Too many requests upstream" },
};

const COLOURS = ["Red", "Blue"].map((label) => ({ label, description: "A colour" }));

export const USAGE = { prompt_tokens: 32_000, completion_tokens: 10, total_tokens: 32_010 };

export const TODOS = [
  { id: "1", content: "Read the test", status: "completed", priority: "high" },
  { id: "2", content: "Fix the test", status: "in_progress", priority: "high" },
];

const COLOUR_FORM = { properties: { colour: { type: "string", title: "Colour", enum: ["Red", "Blue"] } } };
const INSERT_TODOS = "INSERT INTO todos (id, title, status) VALUES ('a', 'Read', 'done'), ('b', 'Fix', 'pending')";
const SUBAGENT = { agent_type: "general-purpose", description: "A part", mode: "sync" };

const say = (content) => ({ content });

function replyTo({ messages, tools }) {
  /** `names` are those that the tool has in the different agents. */
  function call(names, input) {
    const name = tools.map((tool) => tool.function.name).find((each) => names.includes(each));
    const called = { name, arguments: JSON.stringify(input) };
    return {
      content: "I will run it.",
      tool_calls: [{ index: 0, id: crypto.randomUUID(), type: "function", function: called }],
    };
  }

  if (!tools?.length) return say("Done.");
  const content = messages.at(-1).role === "user" ? messages.at(-1).content : "";
  // Copilot CLI's autopilot sends this after each reply, until the model calls the tool.
  if (JSON.stringify(content).includes("You have not yet marked the task"))
    return call(["task_complete"], { summary: AUTOPILOT_RESULT });
  // In Plan mode, Copilot CLI marks a reply.
  return replyByVerb(typeof content === "string" ? content.replace(/^\[\[PLAN\]\] /m, "") : content, say, {
    Run: (command) => call(["bash", "shell", "run_shell_command"], { command, description: "A command" }),
    Ask: (question) => call(["question"], { questions: [{ question, header: "Colour", options: COLOURS }] }),
    Write: (file) => call(["write"], { filePath: file, path: file, content: "text" }),
    Choose: (message) => call(["ask_user"], { message, requestedSchema: COLOUR_FORM }),
    Propose: (summary) =>
      call(["exit_plan_mode"], { summary, actions: ["interactive", "exit_only"], recommendedAction: "interactive" }),
    Call: (tool) => call([tool], {}),
    Note: () => call(["sql"], { description: "Todos", query: INSERT_TODOS }),
    Delegate(commands) {
      const delegate = (command) =>
        call(["task"], { ...SUBAGENT, name: crypto.randomUUID(), prompt: `Run ${command}` });
      return { tool_calls: commands.split(", ").map((each, index) => ({ ...delegate(each).tool_calls[0], index })) };
    },
    Track: () => call(["todowrite", "todo_write"], { todos: TODOS }),
    Overload: () => RATE_LIMIT,
  });
}

/** The Chat Completions API on loopback, for OpenCode, Copilot CLI and Qwen Code. `requests` gathers those of conversations. */
export async function scriptedApi() {
  const requests = [];
  const url = await serveOnLoopback(async (request, response) => {
    if (!request.url.endsWith("/chat/completions")) return response.writeHead(404).end();
    const body = await json(request);
    if (body.tools?.length) requests.push(body);
    const reply = replyTo(body);
    await sleep(direction.thinkMs);
    if (reply.error) return sendError(response, reply);

    const message = { role: "assistant", ...reply };
    const finish_reason = reply.tool_calls ? "tool_calls" : "stop";
    const wrap = (object, choice) => ({
      id: "1",
      object,
      created: 1,
      model: body.model,
      choices: [{ index: 0, ...choice }],
      usage: choice.finish_reason ? USAGE : undefined,
    });
    if (!body.stream) return sendJson(response, wrap("chat.completion", { message, finish_reason }));
    const choices = [
      { delta: message, finish_reason: null },
      { delta: {}, finish_reason },
    ];
    return sendEvents(response, [...choices.map((choice) => wrap("chat.completion.chunk", choice)), "[DONE]"]);
  });
  return { url: `${url}/v1`, requests };
}

// The real agents, and for each the barest way of hearing what Beckon hears.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../shared/text";
import { commandHook } from "../test/live/agent";
import { prepareClaude } from "../test/live/claude";
import { prepareCodex } from "../test/live/codex";
import { prepareCopilot } from "../test/live/copilot";
import { prepareGemini } from "../test/live/gemini";
import { prepareOpenCode } from "../test/live/opencode";
import { preparePi } from "../test/live/pi";
import { prepareQwen } from "../test/live/qwen";
import { read, write } from "../test/support/sandbox";
import { FIGURES } from "./figures";

const curlTo = (url) => ["curl", "-q", "--silent", "--data-binary", "@-", url];
const curlHook = (url) => commandHook(shellCommand(...curlTo(url)));

/** Returns a function that adds a hook for each of some events to one of the agent's settings files. */
const hooksIn =
  (path, hookTo = curlHook, fields = {}) =>
  (box, events, url) => {
    const file = join(box.home, path);
    const { hooks = {}, ...settings } = existsSync(file) ? JSON.parse(read(file)) : fields;
    // First, or an agent that runs hooks in turn would add Beckon's time to the baseline.
    for (const event of events) hooks[event] = [...hookTo(url), ...(hooks[event] ?? [])];
    write(file, { ...settings, hooks });
  };

/** Returns a function that writes a plugin, whose code can call `curl` as a hook would, or `post` by itself. */
const plugin = (path, code) => (box, url) =>
  write(
    join(box.home, path),
    `import { execFile } from "node:child_process";
const [program, ...args] = ${JSON.stringify(curlTo(url))};
const curl = (event) => new Promise((done) => execFile(program, args, () => done()).stdin.end(JSON.stringify(event)));
const post = () => void fetch(${JSON.stringify(url)}, { method: "POST" });
${code}`,
  );

function byHooks(addHooks, toolEvents, dialogEvent) {
  return {
    hearTools: (box, url) => addHooks(box, toolEvents, url),
    hearDialogs: (box, url) => addHooks(box, [dialogEvent], url),
  };
}

const TOOL_EVENTS = ["PreToolUse", "PostToolUse"];
const CLAUDE_SETTINGS = ".claude/settings.json";
const OPENCODE_PLUGIN = ".config/opencode/plugins/bare.js";
const PI_EXTENSION = ".pi/agent/extensions/bare.js";
const NO_STOP_HOOK = { stopHook: "true" };

const httpHooks = hooksIn(CLAUDE_SETTINGS, (url) => [{ hooks: [{ type: "http", url }] }]);
const copilotHook = (url) => [{ type: "command", bash: shellCommand(...curlTo(url)) }];

/** Returns a function that starts the agent with some arguments. */
const withArgs =
  ({ start }) =>
  (args) =>
    start({ args });

/**
 * `prepare` makes the agent's home, and returns a function that starts it. With `unasked` it runs commands with no
 * dialog. `hearTools` and `hearDialogs` install the baselines, which post to a URL. `dialog` is what its dialog shows.
 */
export const AGENTS = [
  {
    name: "Claude Code",
    async prepare(box) {
      const { start } = await prepareClaude(box, []);
      return (args) => start({ command: ["claude", ...args] });
    },
    unasked: ["--allowedTools=Bash"],
    clear: "/clear",
    dialog: "Do you want to proceed?",
    turn: FIGURES.claudeTurn,
    // One process can be steadily faster than another, by about as much as these delays come to.
    starts: 3,
    hearTools: (box, url) => httpHooks(box, TOOL_EVENTS, url),
    // In the project's settings: Beckon holds a wait back if the user's own have a hook that might approve it.
    hearDialogs: (box, url) => hooksIn(`shop/${CLAUDE_SETTINGS}`)(box, ["PermissionRequest"], url),
  },
  {
    name: "Codex",
    prepare: (box) => prepareCodex(box).then(withArgs),
    unasked: [],
    unaskedVerb: "Exec",
    clear: "/clear",
    dialog: "Would you like to run",
    turn: FIGURES.turnWithRoute,
    ...byHooks(hooksIn(".codex/hooks.json"), TOOL_EVENTS, "PermissionRequest"),
  },
  {
    name: "Gemini CLI",
    prepare: (box) => prepareGemini(box, NO_STOP_HOOK).then(withArgs),
    unasked: ["--yolo"],
    clear: "/clear",
    dialog: "Allow once",
    turn: FIGURES.turnByHooks,
    ...byHooks(hooksIn(".gemini/settings.json"), ["BeforeTool", "AfterTool"], "Notification"),
  },
  {
    name: "OpenCode 1",
    prepare: (box) => prepareOpenCode(box).then(withArgs),
    unasked: ["--auto"],
    clear: "/new",
    dialog: "Permission required",
    turn: FIGURES.turnWithRoute,
    hearTools: plugin(
      OPENCODE_PLUGIN,
      'export const Bare = async () => ({ "tool.execute.before": curl, "tool.execute.after": curl });',
    ),
    hearDialogs: plugin(
      OPENCODE_PLUGIN,
      'export const Bare = async () => ({ event: async ({ event }) => event.type === "permission.asked" && post() });',
    ),
  },
  {
    name: "OpenCode 2",
    prepare: (box) => prepareOpenCode(box, "opencode2").then(withArgs),
    // The shared servers of several homes would want the same port.
    unasked: ["--auto", "--standalone"],
    clear: "/new",
    dialog: "Permission required",
    turn: FIGURES.turnWithRoute,
    hearTools: plugin(
      OPENCODE_PLUGIN,
      `async function setup({ tool }) {
        for (const on of ["execute.before", "execute.after"]) await tool.hook(on, curl);
      }
      export default { id: "bare", setup };`,
    ),
    hearDialogs: plugin(
      OPENCODE_PLUGIN,
      `const heard = (globalThis.heardByBare ??= new Set());
      async function follow({ event }) {
        for await (const { type, id } of event.subscribe({})) {
          if (type === "permission.asked" && !heard.has(id)) post();
          heard.add(id);
        }
      }
      export default { id: "bare", setup: (context) => void follow(context) };`,
    ),
  },
  {
    name: "Copilot CLI",
    prepare: (box) => prepareCopilot(box, NO_STOP_HOOK).then(withArgs),
    unasked: ["--yolo"],
    clear: "/clear",
    dialog: "Do you want to run",
    turn: FIGURES.turnWithRoute,
    ...byHooks(
      hooksIn(".copilot/hooks/bare.json", copilotHook, { version: 1 }),
      ["preToolUse", "postToolUse"],
      "notification",
    ),
  },
  {
    name: "Qwen Code",
    prepare: (box) => prepareQwen(box, NO_STOP_HOOK).then(withArgs),
    unasked: ["--yolo"],
    clear: "/clear",
    dialog: /allow once/i,
    turn: FIGURES.turnWithRoute,
    ...byHooks(hooksIn(".qwen/settings.json"), TOOL_EVENTS, "Notification"),
  },
  {
    name: "Pi",
    async prepare(box) {
      const { start } = await preparePi(box);
      return () => start();
    },
    unasked: [],
    clear: "/new",
    dialog: "Allow this?",
    turn: FIGURES.turnWithRoute,
    hearTools: plugin(
      PI_EXTENSION,
      'export default (pi) => ["tool_call", "tool_result"].forEach((on) => pi.on(on, curl));',
    ),
    hearDialogs: plugin(PI_EXTENSION, 'export default (pi) => pi.on("ui_prompt_start", post);'),
  },
];

/** A measure for each agent, named as in `turn:claude-code`. */
export const forEachAgent = (prefix, measure) =>
  Object.fromEntries(
    AGENTS.map((agent) => [`${prefix}:${agent.name.toLowerCase().replace(" ", "-")}`, () => measure(agent)]),
  );

import { pidFileOf } from "./replay";

const entrypointOf = ({ isHeadless }) => (isHeadless ? "sdk-cli" : "cli");
const edit = ({ file }) => ({ tool_name: "Write", tool_input: { file_path: file, content: "" } });
const call = (own) => ({ ...edit(own), tool_use_id: `${own.pid}.${own.turn}` });

function send(own, event, payload = {}, session_id = own.conversation) {
  const env = { CLAUDE_PID: `${own.pid}`, CLAUDE_CODE_ENTRYPOINT: entrypointOf(own) };
  return own.hook(event, { session_id, cwd: "/project", prompt_id: `${own.pid}.${own.turn}`, ...payload }, env);
}

function writeStatus(own, status, sessionId = own.conversation) {
  const file = { pid: own.pid, sessionId, entrypoint: entrypointOf(own), status, statusUpdatedAt: own.now() };
  own.world.files.write(pidFileOf(own.pid), file);
}

export const actor = {
  interactive: "claude",
  headless: "claude -p hello",
  async start(own) {
    writeStatus(own, "idle");
    await send(own, "SessionStart", { source: "startup" });
  },
  async prompt(own) {
    await send(own, "UserPromptSubmit", { prompt: "Go" });
    writeStatus(own, "busy");
  },
  async startEdit(own) {
    await send(own, "Guard", call(own));
    await send(own, "PreToolUse", call(own));
  },
  async ask(own) {
    await send(own, "PermissionRequest", edit(own));
    writeStatus(own, "waiting");
  },
  approve: (own) => writeStatus(own, "busy"),
  endEdit: (own) => send(own, "PostToolUse", call(own)),
  async finish(own) {
    await send(own, "Stop", { last_assistant_message: "Done." });
    writeStatus(own, "idle");
  },
  async clear(own, next) {
    await send(own, "SessionEnd", { reason: "clear" });
    await send(own, "SessionStart", { source: "clear" }, next);
    writeStatus(own, "idle", next);
  },
  async quit(own) {
    await send(own, "SessionEnd", { reason: "prompt_input_exit" });
    own.world.files.write(pidFileOf(own.pid));
  },
};

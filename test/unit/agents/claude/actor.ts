import { join } from "node:path";
import { defaultFolder } from "../../../../companion/agents/claude/install";
import { pidFileOf } from "./replay";

const entrypointOf = ({ isHeadless }) => (isHeadless ? "sdk-cli" : "cli");
const edit = ({ file }) => ({ tool_name: "Write", tool_input: { file_path: file, content: "" } });
const call = (own) => ({ ...edit(own), tool_use_id: `${own.pid}.${own.turn}` });
const shell = ({ command }) => ({ tool_name: "Bash", tool_input: { command } });
const shellCall = (own) => ({ ...shell(own), tool_use_id: `command ${own.commands}` });

function send(own, event, payload = {}, session_id = own.conversation) {
  const env = { CLAUDE_PID: `${own.pid}`, CLAUDE_CODE_ENTRYPOINT: entrypointOf(own) };
  return own.hook(event, { session_id, cwd: "/project", prompt_id: `${own.pid}.${own.turn}`, ...payload }, env);
}

function writeStatus(own, status, sessionId = own.conversation) {
  if (own.isSwept) return;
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
    if (!own.isHeadless) await send(own, "TurnComplete");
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

  shellOf: (command) =>
    `/bin/zsh -c source snapshot.sh 2>/dev/null || true && eval '${command.replaceAll("'", `'"'"'`)}' < /dev/null && pwd -P >| /tmp/claude-9baf-cwd`,
  async askToRun(own) {
    own.commands = (own.commands ?? 0) + 1;
    await send(own, "PreToolUse", shellCall(own));
    await send(own, "PermissionRequest", shell(own));
    writeStatus(own, "waiting");
  },
  run(own) {
    own.endCommand = own.spawn(actor.shellOf(own.command));
    writeStatus(own, "busy");
  },
  endRun(own) {
    own.endCommand();
    return send(own, "PostToolUse", shellCall(own));
  },
  async escape(own) {
    await send(own, "Interrupt");
    writeStatus(own, "idle");
  },
  async selfApprove(own) {
    own.world.files.write(join(defaultFolder(), "settings.json"), { hooks: { PermissionRequest: [] } });
    await actor.askToRun(own);
    await own.pass(150);
    actor.run(own);
  },
  async overruleStop(own) {
    await send(own, "Stop", { last_assistant_message: "First." });
    await own.pass(3000);
  },
  delegate: (own) => send(own, "Stop", { background_tasks: [{ type: "subagent" }] }),
  async handOver(own) {
    await send(own, "SubagentStop", { agent_id: "scout" });
    own.turn++;
    await send(own, "UserPromptSubmit", { prompt: "<task-notification>" });
    await actor.finish(own);
  },
  hidesErrors: true,
  failRequest: (own) => send(own, "Retry"),
  recover: (own) => send(own, "Response"),
};

/** As when a copy of Claude Code in a sandbox has removed the pid files. */
export const withoutStatus = {
  ...actor,
  title: "with no status file",
  start(own) {
    own.isSwept = true;
    if (!own.isHeadless) void own.listen(`claude/${own.conversation}`);
    return actor.start(own);
  },
};

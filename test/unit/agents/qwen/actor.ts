const transcriptOf = ({ pid, conversation }) => `/qwen/chats/${pid}-${conversation}.jsonl`;

function send(own, event, payload = {}) {
  const timestamp = new Date(own.now()).toISOString();
  return own.hook(event, {
    session_id: own.conversation,
    cwd: "/project",
    timestamp,
    transcript_path: transcriptOf(own),
    prompt_id: `${own.turn}`,
    ...payload,
  });
}

function recordAttempt(own, name, error_message = undefined) {
  const uiEvent = { "event.name": `qwen-code.${name}`, prompt_id: `${own.turn}`, error_message };
  own.world.files.appendLine(transcriptOf(own), { timestamp: new Date(own.now()), systemPayload: { uiEvent } });
}

const edit = ({ file }) => ({ tool_name: "write_file", tool_input: { file_path: file, content: "" } });
const shell = ({ command }) => ({ tool_name: "run_shell_command", tool_input: { command } });
const rest = (own) => send(own, "Notification", { notification_type: "idle_prompt" });

export const actor = {
  interactive: "node /bin/qwen",
  headless: "node /bin/qwen --continue -p hello",
  start: (own) => send(own, "SessionStart", { source: "startup" }),
  prompt: (own) => send(own, "UserPromptSubmit", { prompt: "Go", submitted_prompt: "Go" }),
  // A call is announced only once it has been allowed.
  startEdit() {},
  async ask(own) {
    await send(own, "PermissionRequest", edit(own));
    await send(own, "Notification", { notification_type: "permission_prompt" });
  },
  approve: (own) => send(own, "PreToolUse", edit(own)),
  endEdit: (own) => send(own, "UserPromptSubmit", { prompt: "" }),
  async finish(own) {
    await send(own, "Stop", { last_assistant_message: "Done." });
    if (!own.isHeadless) await rest(own);
  },
  async clear(own, next) {
    await send(own, "SessionEnd", { reason: "clear" });
    await send(own, "SessionStart", { source: "clear", session_id: next });
  },
  quit: (own) => send(own, "SessionEnd", { reason: "prompt_input_exit" }),

  async askToRun(own) {
    await send(own, "PermissionRequest", shell(own));
    await send(own, "Notification", { notification_type: "permission_prompt" });
  },
  run: (own) => send(own, "PreToolUse", shell(own)),
  endRun: (own) => actor.endEdit(own),
  escape: rest,
  async selfApprove(own) {
    await send(own, "PermissionRequest", shell(own));
    await actor.run(own);
  },
  async overruleStop(own) {
    const endHook = own.spawn("npm test");
    await send(own, "Stop", { last_assistant_message: "First." });
    await own.pass(3000);
    endHook();
    await send(own, "UserPromptSubmit", { prompt: "A test fails." });
  },
  async delegate(own) {
    await send(own, "Stop", { background_tasks: [{ id: "scout", status: "running" }] });
    await rest(own);
  },
  async handOver(own) {
    await send(own, "SubagentStop", { agent_id: "scout" });
    await actor.finish(own);
  },
  failRequest: (own) => recordAttempt(own, "api_error", "429 Too many requests"),
  recover: (own) => recordAttempt(own, "api_response"),
};

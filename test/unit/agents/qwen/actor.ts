function send(own, event, payload = {}) {
  const timestamp = new Date(own.now()).toISOString();
  return own.hook(event, { session_id: own.conversation, cwd: "/project", timestamp, ...payload });
}

const edit = ({ file }) => ({ tool_name: "write_file", tool_input: { file_path: file, content: "" } });

export const actor = {
  interactive: "node /bin/qwen",
  headless: "node /bin/qwen --continue -p hello",
  start: (own) => send(own, "SessionStart", { source: "startup" }),
  prompt: (own) => send(own, "UserPromptSubmit", { prompt: "Go" }),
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
    if (!own.isHeadless) await send(own, "Notification", { notification_type: "idle_prompt" });
  },
  async clear(own, next) {
    await send(own, "SessionEnd", { reason: "clear" });
    await send(own, "SessionStart", { source: "clear", session_id: next });
  },
  quit: (own) => send(own, "SessionEnd", { reason: "prompt_input_exit" }),
};

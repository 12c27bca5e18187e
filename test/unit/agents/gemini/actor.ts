const send = (own, event, payload = {}) =>
  own.hook(event, { session_id: own.conversation, cwd: "/project", ...payload });
const edit = ({ file }) => ({ tool_name: "write_file", tool_input: { file_path: file, content: "" } });

export const actor = {
  interactive: "node /bin/gemini",
  headless: "node /bin/gemini -p hello",
  start: (own) => send(own, "SessionStart", { source: "startup" }),
  prompt: (own) => send(own, "BeforeAgent", { prompt: "Go" }),
  startEdit: (own) => send(own, "BeforeTool", edit(own)),
  ask: (own) =>
    send(own, "Notification", { notification_type: "ToolPermission", details: { type: "edit", filePath: own.file } }),
  // An approval fires no hook.
  approve() {},
  endEdit: (own) => send(own, "AfterTool", edit(own)),
  finish: (own) => send(own, "AfterAgent", { prompt_response: "Done." }),
  async clear(own, next) {
    await send(own, "SessionEnd", { reason: "clear" });
    await send(own, "SessionStart", { source: "clear", session_id: next });
  },
  quit: (own) => send(own, "SessionEnd", { reason: "exit" }),
};

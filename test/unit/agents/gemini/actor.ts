const recordingOf = ({ pid, conversation }) => `/gemini/tmp/project/chats/${pid}-${conversation}.jsonl`;
const edit = ({ file }) => ({ tool_name: "write_file", tool_input: { file_path: file, content: "" } });
const shell = ({ command }) => ({ tool_name: "run_shell_command", tool_input: { command } });

export function send(own, event, payload = {}) {
  const common = { session_id: own.conversation, cwd: "/project", transcript_path: recordingOf(own) };
  return own.hook(event, { ...common, ...payload });
}

export const record = (own, type, content) =>
  own.world.files.appendLine(recordingOf(own), { type, timestamp: new Date(own.now()), content });

const ask = (own, details) => send(own, "Notification", { notification_type: "ToolPermission", details });

export const actor = {
  interactive: "node /bin/gemini",
  headless: "node /bin/gemini -p hello",
  start: (own) => send(own, "SessionStart", { source: "startup" }),
  async prompt(own) {
    await send(own, "BeforeAgent", { prompt: "Go" });
    record(own, "user", "Go");
  },
  startEdit: (own) => send(own, "BeforeTool", edit(own)),
  ask: (own) => ask(own, { type: "edit", filePath: own.file }),
  // An approval fires no hook.
  approve() {},
  endEdit: (own) => send(own, "AfterTool", edit(own)),
  finish(own) {
    record(own, "gemini", "Done.");
    return send(own, "AfterAgent", { prompt_response: `${own.said ?? ""}Done.` });
  },
  async clear(own, next) {
    await send(own, "SessionEnd", { reason: "clear" });
    await send(own, "SessionStart", { source: "clear", session_id: next });
  },
  quit: (own) => send(own, "SessionEnd", { reason: "exit" }),

  shellOf: (command) =>
    `/bin/bash -c shopt -u dotglob; _bgpids_file=/tmp/gemini-shell-UIZBEv/bgpids.tmp\\012(\\012 trap 'jobs -p > "$_bgpids_file"' EXIT\\012${command}\\012)\\012__code=$?\\012exit $__code`,
  async askToRun(own) {
    await send(own, "BeforeTool", shell(own));
    await ask(own, { type: "exec", command: own.command });
  },
  run(own) {
    own.endCommand = own.spawn(actor.shellOf(own.command));
  },
  endRun(own) {
    own.endCommand();
    return send(own, "AfterTool", shell(own));
  },
  escape: (own) => record(own, "info", "Request cancelled."),
  async overruleStop(own) {
    const endHook = own.spawn("npm test");
    record(own, "gemini", "First.");
    await send(own, "AfterAgent", { prompt_response: "First." });
    await own.pass(3000);
    endHook();
    await own.pass(400);
    record(own, "warning", "Agent execution blocked: A test fails.");
    await send(own, "BeforeAgent", { prompt: "A test fails." });
    own.said = "First.\n";
  },
};

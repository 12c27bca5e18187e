import { loadExtension } from "./extension";

// Pi's events pass through the real extension. Its dialogs are those of a user's permission extension.

const emit = (own, type, event = {}) => own.extension.emit(type, event);
const say = (own, text, more = {}) =>
  emit(own, "message_end", { message: { role: "assistant", content: [{ text }], ...more } });
const startTool = (own, toolName, args) =>
  emit(own, "tool_execution_start", { toolCallId: `${toolName} ${own.turn}`, toolName, args });
const endTool = (own, toolName) => emit(own, "tool_execution_end", { toolCallId: `${toolName} ${own.turn}` });

function open(own, sessionId) {
  own.extension = loadExtension(own.hook, { pid: own.pid, sessionId, mode: own.isHeadless ? "print" : "tui" });
  return emit(own, "session_start");
}

export const actor = {
  interactive: "pi",
  headless: "pi",
  start: (own) => open(own, own.conversation),
  async prompt(own) {
    await emit(own, "before_agent_start", { prompt: "Go" });
    await emit(own, "agent_start");
  },
  startEdit: (own) => startTool(own, "write", { path: own.file, content: "" }),
  ask: (own) => emit(own, "ui_prompt_start", { title: "Allow this?" }),
  approve: (own) => emit(own, "ui_prompt_end"),
  endEdit: (own) => endTool(own, "write"),
  async finish(own) {
    await say(own, "Done.");
    await emit(own, "agent_settled", { aborted: false });
  },
  async clear(own, next) {
    await emit(own, "session_shutdown", { reason: "new" });
    await open(own, next);
  },
  quit: (own) => emit(own, "session_shutdown", { reason: "quit" }),

  async askToRun(own) {
    await startTool(own, "bash", { command: own.command });
    await actor.ask(own);
  },
  run: (own) => actor.approve(own),
  endRun: (own) => endTool(own, "bash"),
  // The first Esc closes the dialog, and the second stops the turn.
  async escape(own) {
    await emit(own, "ui_prompt_end");
    await emit(own, "agent_settled", { aborted: true });
  },
  async failRequest(own) {
    await emit(own, "agent_start");
    await say(own, "", { stopReason: "error", errorMessage: '429: {"message":"Too many requests"}' });
  },
  recover: (own) => emit(own, "message_update"),
};

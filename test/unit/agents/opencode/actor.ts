import { followEvents } from "../../../../companion/agents/opencode/inside/events-1";
import { startTracker } from "./plugin";

// OpenCode 1, whose events pass through the real plugin.

function emit(own, type, properties) {
  own.hear({ type, properties: { sessionID: own.conversation, ...properties } });
  return own.plugin.sent();
}

const status = (own, type) => emit(own, "session.status", { status: { type } });

function edit(own, status) {
  const state = { status, input: { filePath: own.file, content: "" } };
  const part = { type: "tool", sessionID: own.conversation, callID: `call ${own.turn}`, tool: "write", state };
  return emit(own, "message.part.updated", { part });
}

export const actor = {
  interactive: "opencode",
  headless: "opencode run hello",
  start(own) {
    own.plugin = startTracker((event, payload) => own.hook(event, { pid: own.pid, ...payload }));
    own.hear = followEvents(own.plugin.tracker, "/project");
  },
  prompt: (own) => status(own, "busy"),
  startEdit: (own) => edit(own, "running"),
  ask: (own) => emit(own, "permission.asked", { id: `ask ${own.turn}`, permission: "edit", patterns: [own.file] }),
  approve: (own) => emit(own, "permission.replied", { requestID: `ask ${own.turn}`, reply: "once" }),
  endEdit: (own) => edit(own, "completed"),
  finish: (own) => status(own, "idle"),
  // The server hears nothing of /new until the next prompt.
  clear() {},
  quit: (own) => own.plugin.tracker.announceExit(),
};

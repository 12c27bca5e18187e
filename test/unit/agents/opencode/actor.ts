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

const askToRun = (own) =>
  emit(own, "permission.asked", { id: `ask ${own.turn}`, permission: "bash", metadata: { command: own.command } });

export const actor = {
  interactive: "opencode",
  headless: "opencode run hello",
  start(own) {
    own.plugin = startTracker((event, payload) => own.hook(event, { pid: own.pid, ...payload }), own.after);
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

  askToRun,
  run: (own) => actor.approve(own),
  endRun: (own) => status(own, "busy"),
  async escape(own) {
    await emit(own, "permission.replied", { requestID: `ask ${own.turn}`, reply: "reject" });
    await status(own, "idle");
  },
  async selfApprove(own) {
    await askToRun(own);
    await own.pass(150);
    await actor.approve(own);
  },
  async delegate(own) {
    await emit(own, "session.created", { info: { id: "scout", parentID: own.conversation } });
    await emit(own, "session.status", { sessionID: "scout", status: { type: "busy" } });
    await status(own, "idle");
  },
  async handOver(own) {
    await emit(own, "session.status", { sessionID: "scout", status: { type: "idle" } });
    await status(own, "busy");
    await status(own, "idle");
  },
  async failRequest(own) {
    await status(own, "busy");
    await emit(own, "session.status", {
      status: { type: "retry", message: "Too many requests", next: own.now() + 60_000 },
    });
  },
  recover: (own) =>
    emit(own, "message.part.updated", { part: { type: "text", sessionID: own.conversation, text: "", time: {} } }),
};

import { dirname, join } from "node:path";
import { defaultFolder, logOf } from "../../../../companion/agents/copilot/files";

const STATUS = join(defaultFolder(), "open-sessions-state.json");
const lockOf = ({ pid }, session) => join(dirname(logOf(defaultFolder(), session)), `inuse.${pid}.lock`);
const callOf = ({ pid, turn }) => `${pid}.${turn}`;
let lines = 0;

/** Each line names the last that its process wrote, or the last in the file if it is the process's first. */
function log(own, type, data = {}, agentId = undefined) {
  const file = logOf(defaultFolder(), own.conversation);
  const last = own.world.files.read(file)?.trim().split("\n").at(-1);
  const parentId = own.lastLine ?? (last ? JSON.parse(last).id : null);
  own.lastLine = `line-${++lines}`;
  own.world.files.appendLine(file, {
    type,
    data,
    agentId,
    id: own.lastLine,
    timestamp: new Date(own.now()).toISOString(),
    parentId,
  });
}

async function send(own, event, payload = {}, { lastsMs = 0, output = undefined } = {}) {
  const input = { sessionId: own.conversation, timestamp: own.now(), cwd: "/project", ...payload };
  log(own, "hook.start", { hookType: event, input });
  await own.hook(event, input);
  await own.pass(lastsMs);
  log(own, "hook.end", { hookType: event, output });
}

function writeStatus(own, working, session = own.conversation) {
  if (own.isHeadless) return;
  const { files } = own.world;
  const status = { working, refreshedAt: new Date(own.now()).toISOString() };
  files.write(STATUS, { ...JSON.parse(files.read(STATUS) ?? "{}"), [session]: status });
}

function open(own, session) {
  own.world.files.write(lockOf(own, session), "");
  writeStatus(own, false, session);
}

async function close(own) {
  own.world.files.write(lockOf(own, own.conversation));
  await send(own, "sessionEnd");
  log(own, "session.shutdown");
  own.lastLine = undefined;
}

export const actor = {
  interactive: "copilot",
  headless: "copilot --continue -p hello",
  start: (own) => open(own, own.conversation),
  async prompt(own) {
    if (!own.lastLine) {
      const isResumed = !!own.world.files.read(logOf(defaultFolder(), own.conversation));
      log(own, isResumed ? "session.resume" : "session.start");
      await send(own, "sessionStart", { source: isResumed ? "resume" : "new", initialPrompt: "Go" });
    }
    await send(own, "userPromptSubmitted", { prompt: "Go" });
    log(own, "user.message", { content: "Go" });
    writeStatus(own, true);
  },
  startEdit: (own) =>
    log(own, "tool.execution_start", { toolCallId: callOf(own), toolName: "create", arguments: { path: own.file } }),
  async ask(own) {
    const permissionRequest = { kind: "write", fileName: own.file };
    log(own, "permission.requested", { requestId: `for ${callOf(own)}`, permissionRequest });
    await send(own, "notification", { notification_type: "permission_prompt" });
  },
  approve: (own) => log(own, "permission.completed", { requestId: `for ${callOf(own)}` }),
  async endEdit(own) {
    await send(own, "postToolUse");
    log(own, "tool.execution_complete", { toolCallId: callOf(own), success: true });
  },
  async finish(own) {
    log(own, "assistant.message", { content: "Done." });
    await send(own, "agentStop");
    writeStatus(own, false);
  },
  async clear(own, next) {
    open(own, next);
    await close(own);
  },
  quit: close,

  async askToRun(own) {
    const permissionRequest = { kind: "shell", fullCommandText: own.command };
    log(own, "tool.execution_start", {
      toolCallId: callOf(own),
      toolName: "bash",
      arguments: { command: own.command },
    });
    log(own, "permission.requested", { requestId: `for ${callOf(own)}`, permissionRequest });
    await send(own, "notification", { notification_type: "permission_prompt" });
  },
  run: (own) => actor.approve(own),
  endRun: (own) => actor.endEdit(own),
  escape(own) {
    log(own, "permission.completed", { requestId: `for ${callOf(own)}`, result: { kind: "cancelled" } });
    log(own, "abort");
    writeStatus(own, false);
  },
  selfApprove: (own) => log(own, "permission.requested", { requestId: callOf(own), resolvedByHook: true }),
  async overruleStop(own) {
    const reason = "A test fails.";
    log(own, "assistant.message", { content: "First." });
    await send(own, "agentStop", {}, { lastsMs: 3000, output: { decision: "block", reason } });
    await own.pass(500);
    await send(own, "userPromptSubmitted", { prompt: reason });
    log(own, "user.message", { content: reason });
  },
  async delegate(own) {
    log(own, "subagent.started", {}, "scout");
    log(own, "assistant.message", { content: "Scout is on it." });
    await send(own, "agentStop");
  },
  async handOver(own) {
    log(own, "subagent.completed", {}, "scout");
    await own.pass(1000);
    await send(own, "userPromptSubmitted", { prompt: "<system_notification>Scout is idle.</system_notification>" });
    await actor.finish(own);
  },
  failRequest: (own) =>
    send(own, "errorOccurred", { errorContext: "model_call", error: { message: '{"message":"Too many requests"}' } }),
  recover: (own) => log(own, "assistant.message", { content: "", toolRequests: [{}] }),

  /** A round of autopilot, up to its nudge, and its last. */
  async nudge(own) {
    log(own, "user.message", { source: "autopilot", agentMode: "autopilot" });
    log(own, "assistant.message", { content: "First." });
    await send(own, "agentStop", {}, { lastsMs: 2000 });
    await own.pass(1000);
    await send(own, "userPromptSubmitted", { prompt: "You have not yet marked the task as complete." });
    log(own, "user.message", { content: "", source: "autopilot", agentMode: "autopilot" });
  },
  async completeTask(own) {
    log(own, "assistant.message", { content: "", toolRequests: [{}] });
    log(own, "session.task_complete", { summary: "Renamed it." });
    await send(own, "agentStop");
  },
  startServer: (own) =>
    log(own, "tool.execution_start", { toolCallId: "server", toolName: "bash", arguments: { mode: "async" } }),
  async stopBusy(own) {
    log(own, "assistant.message", { content: "It is up." });
    await send(own, "agentStop");
  },
  callServer: (own) => log(own, "tool.execution_start", { toolCallId: "form", toolName: "a-b", mcpServerName: "a" }),
};

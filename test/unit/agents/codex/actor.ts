import { home, rolloutOf, runCodex, startDaemon } from "./daemon";

const IDLE = { type: "idle" };
const ACTIVE = { type: "active" };
const WAITING = { type: "active", activeFlags: ["waitingOnApproval"] };

const turnOf = ({ pid, turn }) => `turn ${turn} of ${pid}`;

function send(own, event, payload = {}) {
  const { conversation: id } = own;
  const common = { session_id: id, transcript_path: rolloutOf(id), cwd: "/project" };
  const turn = event.startsWith("Session") ? undefined : turnOf(own);
  // A daemon has the variables of whichever terminal started it.
  const env = own.daemon && { TERM_SESSION_ID: "first", CODEX_HOME: home() };
  return own.hook(event, { ...common, turn_id: turn, ...payload }, env);
}

/** Every process that has the conversation writes to the same rollout. */
function log(own, type, more = {}) {
  const payload = { type, turn_id: turnOf(own), ...more };
  own.world.files.appendLine(rolloutOf(own.conversation), {
    timestamp: new Date(own.now()),
    type: "event_msg",
    payload,
  });
}

const setStatus = ({ daemon, conversation }, status) => daemon?.setStatus(conversation, status);
const patch = ({ file }) => ({ tool_name: "apply_patch", tool_input: { command: `*** Update File: ${file}\n+a` } });
const call = (own) => ({ ...patch(own), tool_use_id: `call in ${turnOf(own)}` });

const shell = ({ command }) => ({ tool_name: "Bash", tool_input: { command } });
const shellCall = (own) => ({ ...shell(own), tool_use_id: `command ${own.commands}` });

async function askToRun(own) {
  own.commands = (own.commands ?? 0) + 1;
  await send(own, "PreToolUse", shellCall(own));
  await send(own, "PermissionRequest", shell(own));
}

function setSubagent({ daemon, conversation }, status) {
  if (daemon?.threads.has("scout")) daemon.setStatus("scout", status);
  else daemon?.open({ id: "scout", parentThreadId: conversation, status });
}

export const withoutDaemon = {
  interactive: "codex --no-daemon",
  headless: "codex exec resume --last hello",
  // Nothing is sent until the first prompt.
  start: ({ world, pid, isHeadless }) =>
    runCodex(world, pid, { args: isHeadless ? withoutDaemon.headless : withoutDaemon.interactive }),
  async prompt(own) {
    log(own, "task_started");
    await own.pass(50);
    setStatus(own, ACTIVE);
    if (own.started !== own.conversation) await send(own, "SessionStart");
    own.started = own.conversation;
    await send(own, "UserPromptSubmit", { prompt: "Go" });
  },
  startEdit: (own) => send(own, "PreToolUse", call(own)),
  async ask(own) {
    await send(own, "PermissionRequest", patch(own));
    setStatus(own, WAITING);
  },
  // An approval fires no hook.
  approve: (own) => setStatus(own, ACTIVE),
  endEdit: (own) => send(own, "PostToolUse", call(own)),
  async finish(own) {
    await send(own, "Stop", { last_assistant_message: "Done." });
    log(own, "task_complete", { last_agent_message: "Done." });
    setStatus(own, IDLE);
  },
  clear() {},
  quit: (own) => send(own, "SessionEnd"),

  async askToRun(own) {
    await askToRun(own);
    setStatus(own, WAITING);
  },
  run(own) {
    // The shell has turned into its last command, which is a script.
    own.endCommand = own.spawn("node /usr/bin/npm test -- --grep it's done");
    setStatus(own, ACTIVE);
  },
  endRun(own) {
    own.endCommand();
    return send(own, "PostToolUse", shellCall(own));
  },
  async escape(own) {
    await send(own, "Interrupt");
    log(own, "turn_aborted");
    setStatus(own, IDLE);
  },
  async selfApprove(own) {
    await askToRun(own);
    await own.pass(150);
    withoutDaemon.run(own);
  },
  async overruleStop(own) {
    await send(own, "Stop", { last_assistant_message: "First." });
    await own.pass(3000);
  },
  async delegate(own) {
    await send(own, "PostToolUse", { tool_name: "collaborationspawn_agent", tool_input: {}, tool_use_id: "spawn" });
    setSubagent(own, ACTIVE);
    await withoutDaemon.finish(own);
  },
  // Codex does not start a turn for a subagent's result.
  async handOver(own) {
    await send(own, "SubagentStop", { agent_id: "scout" });
    setSubagent(own, IDLE);
  },
};

/** A TUI that opens a thread that another has open joins it, and the daemon says nothing of that. */
function open(own, id) {
  own.daemon = startDaemon(own.world);
  own.runner = own.daemon.pid;
  const thread = { id, status: IDLE, cwd: "/project", path: rolloutOf(id), port: own.pid };
  if (!own.daemon.threads.has(id)) own.daemon.open(thread);
}

export const inDaemon = {
  ...withoutDaemon,
  inServer: true,
  interactive: "codex",
  start(own) {
    if (own.isHeadless) return withoutDaemon.start(own);
    runCodex(own.world, own.pid, { args: `codex resume ${own.conversation}` });
    open(own, own.conversation);
  },
  clear: open,
  /** A TUI whose daemon has died starts another, and resumes its thread there. */
  reconnect: (own) => open(own, own.conversation),
  // The daemon unloads the thread a minute later.
  quit: (own) => own.isHeadless && withoutDaemon.quit(own),
};

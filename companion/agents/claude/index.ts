import { isAbsolute, resolve } from "node:path";
import type { Agent } from "../agent";
import { detectFolders } from "../install/detect";
import type { Hook, Host, Observer, Response } from "../observer";
import { app } from "./app";
import { createCommands } from "./commands";
import { follow, type Conversation } from "./conversation";
import { SCENES } from "./demo";
import { defaultFolder, install } from "./install";
import { launchRule } from "./launch";
import { locate } from "./locate";
import type { Signal } from "./payload";
import type { PidFile } from "./pid-file";
import { followProcesses } from "./processes";
import { prepareRun, sweepRuns } from "./run";
import { createTeammateRouter } from "./teammates";
import { toolOf } from "./tools";
import { exchangeIn } from "./transcript";
import { watchPidFiles } from "./watcher";

export const claude: Agent<Signal, Conversation> = {
  name: "claude",
  label: "Claude Code",
  program: "claude",
  testedVersions: [{ from: "2.1.314", to: "2.1.358" }],
  install,
  app,
  launchRule,
  reportsAtStart: true,
  exchangeIn,
  silencers: ["--bare", "--safe-mode", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
  observe,
  // Even after "--", a single word would be taken for a subcommand.
  promptArgs: (prompt) => ["--", /\s/.test(prompt) ? prompt : `${prompt} `],
  planArgs: ["--permission-mode", "plan"],
  variables: [
    "CLAUDE_PID",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_TASK_LIST_ID",
  ],
  hookPrelude: `# Cursor runs Claude Code's hooks too, and may block a tool whose hook prints no JSON.
if [ "$1" = claude ] && [ -n "\${CURSOR_VERSION-}" ] && [ -z "\${CLAUDE_PID-}" ]; then
  cat >/dev/null 2>&1; echo '{}'; exit 0
fi`,
  usageHint: "On a subscription, Claude Code's limits come with its next reply in a terminal.",
  run: { prepare: prepareRun, cleanUp: sweepRuns },
  demo: SCENES,
};

function observe(host: Host<Conversation>): Observer<Signal, Conversation> {
  const processes = followProcesses(host);
  const route = createTeammateRouter(host);
  const watchers = new Map<string, ReturnType<typeof watchPidFiles>>();

  function watch(folder: string) {
    const configDir = folder === defaultFolder() ? undefined : folder;
    async function take(pid: number, file?: PidFile, isDeleted?: boolean): Promise<boolean> {
      const lose = () => processes.lose(pid, isDeleted);
      if (!file || host.isDisconnected(folder)) {
        lose();
        return !file;
      }
      return !!(await host.supervise(`pid file ${pid}.json`, () => !processes.take({ ...file, configDir }), lose));
    }
    if (!watchers.has(folder)) watchers.set(folder, watchPidFiles(folder, take, host));
    return watchers.get(folder)?.ready;
  }

  return {
    async locate(heard: Hook) {
      const hook = await route(heard);
      const located = hook && locate(hook, processes.files);
      if (!located) return undefined;
      const { process, role, signal } = located;
      if (process && role === "headless" && "env" in signal) processes.hosted.hear(process.pid, signal, hook.at);
      for (const watcher of watchers.values()) watcher.expectChange();
      const folder = hook.env.CLAUDE_CONFIG_DIR;
      if (folder && isAbsolute(folder)) void watch(resolve(folder));
      return located;
    },
    follow: (origin) => follow(origin, host),
    shell: { before: "eval", after: "pwd -P" },
    watch: () => Promise.all([defaultFolder(), ...detectFolders(claude), ...host.folders].map(watch)),
    respond,
    asksBeforeWriting: true,
    commands: createCommands(host, () => [...watchers.keys()]),
  };
}

function respond(signal: Signal): Response | undefined {
  if (signal.event !== "Guard" || signal.isHeadless) return undefined;
  const { kind, files } = toolOf(signal.payload);
  return { willWrite: kind === "edit" ? files : [], warn: askFirst };
}

const askFirst = (reason: string) =>
  JSON.stringify({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason: reason },
  });

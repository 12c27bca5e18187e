import { isAbsolute } from "node:path";
import { realPath } from "../../system/files";
import type { Agent } from "../agent";
import type { Track } from "../events";
import { detectFolders } from "../install/detect";
import { parsePayload } from "../kit/fields";
import type { Hook, Host, Located, Observer, Phase } from "../observer";
import { app } from "./app";
import { createCommands } from "./commands";
import { findRollout, followFiles, homeOf } from "./files";
import { install, usualHome } from "./install";
import { isEvent, isOfConversation, notification, payload, type Payload, type Signal } from "./payload";
import { createProcessList } from "./process-list";
import { launchRule } from "./programs";
import { exchangeIn } from "./rollout";
import { Thread } from "./thread";
import { watchThreads } from "./watcher";

export const codex: Agent<Signal, Thread> = {
  name: "codex",
  label: "Codex",
  program: "codex",
  testedVersions: [{ from: "0.177.3", to: "0.177.3" }],
  install,
  app,
  launchRule,
  leavesTerminalRaw: true,
  exchangeIn,
  observe,
  promptArgs: (prompt) => ["--", prompt],
  variables: ["CODEX_HOME"],
  usageHint: "Codex's limits come with its next reply.",
};

function observe(host: Host<Thread>): Observer<Signal, Thread> {
  const files = followFiles(host);
  const processList = createProcessList(host);
  const watcher = watchThreads(host, processList, files);
  const threadsOf = (id: string) => host.tracks(id).map(({ follower }) => follower);
  const surroundings = {
    usualHome: realPath(usualHome()),
    now: host.clock.now,
    kindOf: processList.kindOf,
    threadsOf,
    onStop: files.close,
  };

  function locateNotify({ payload: raw, env }: Hook): Located<Signal> {
    const notice = parsePayload(notification, raw);
    const conversation = notice["thread-id"];
    if (!isOfConversation(notice) || threadsOf(conversation).some(({ turn }) => turn.isHooked)) return undefined;
    const role = notice.client === "codex_exec" ? "headless" : undefined;
    return { conversation, role, phase: "opened", signal: { ...notice, event: "notify", home: homeFor(env) } };
  }

  /** The rollout says whether a reviewer answers this request, and whether this turn made a plan. */
  function catchUp(signal: Signal, track: Track<Thread>) {
    if (signal.event === "notify") {
      files.read(track, track.follower.rollout ?? findRollout(host, [signal.home], track.conversation));
      files.noteWork(track);
    } else if (!signal.agent_id) {
      files.read(track, signal.transcript_path);
      files.noteWork(track, signal.turn_id);
    }
  }

  return {
    locate: (hook) => (hook.event === "notify" ? locateNotify(hook) : locateHook(hook)),
    catchUp,
    roleOf: processList.roleOf,
    // A TUI keeps the threads that it has left loaded, and can go back to one. `pane-matching.ts` tells which it shows.
    holdsMany: true,
    shell: "plain",
    follow: (origin) => new Thread(origin, surroundings),
    watch: () => watcher.start([usualHome(), ...detectFolders(codex), ...host.folders]),
    respond(signal) {
      if (signal.event !== "notify") watcher.afterHook(signal, signal.home);
      if (!/ToolUse/.test(signal.event)) watcher.hurry();
    },
    commands: createCommands(host),
  };
}

function locateHook({ event, payload: raw, env }: Hook): Located<Signal> {
  if (!isEvent(event)) return undefined;
  const parsed = parsePayload(payload, raw);
  if (event === "SessionEnd" && parsed.agent_id) return undefined;
  const signal = { ...parsed, event, home: homeFor(env, parsed.transcript_path) };
  return { conversation: signal.session_id, phase: phaseOf(signal), signal };
}

function phaseOf({ event }: Payload): Phase {
  if (event === "SessionEnd") return "closed";
  // Hooks that are trusted in the middle of a session begin with a prompt's.
  return event === "SessionStart" || event === "UserPromptSubmit" ? "opened" : undefined;
}

function homeFor({ CODEX_HOME: chosen }: Hook["env"], rollout?: string): string {
  return realPath(chosen && isAbsolute(chosen) ? chosen : (homeOf(rollout) ?? usualHome()));
}

import { isAbsolute } from "node:path";
import type { Agent } from "../agent";
import type { Track } from "../events";
import { oneOf, parsePayload } from "../kit/fields";
import { roleBy } from "../kit/headless";
import type { Hook, Host, Located, Observer, Phase } from "../observer";
import { headlessRule, launchRule } from "./command-line";
import { createCommands } from "./commands";
import { factsOf, follow, type Conversation } from "./conversation";
import { trackExtensions } from "./extensions";
import { defaultFolder, filesIn, folderOf } from "./files";
import { CUE, formIn } from "./forms";
import { install } from "./install";
import { exchangeIn } from "./log";
import { EVENTS, payload, type Signal } from "./payload";
import { watchLogs } from "./watcher";

export const copilot: Agent<Signal, Conversation> = {
  name: "copilot",
  label: "Copilot CLI",
  program: "copilot",
  testedVersions: [{ from: "1.0.102", to: "1.0.102" }],
  install,
  launchRule,
  exchangeIn,
  observe,
  promptArgs: (prompt) => [`--interactive=${prompt}`],
  planArgs: ["--mode=plan"],
  variables: ["COPILOT_HOME"],
  hookPrelude: `# Copilot CLI runs a project's hooks for other agents too. It gives this variable to hooks, but not to its tools.
if [ "$1" != copilot ] && [ -n "\${COPILOT_PROJECT_DIR-}" ]; then
  cat >/dev/null 2>&1; exit 0
fi`,
};

function observe(host: Host<Conversation>): Observer<Signal, Conversation> {
  const extensions = trackExtensions(host);
  const logs = watchLogs(host, extensions);

  function readNow(tracks: Track<Conversation>[]) {
    tracks.forEach(logs.read);
    if (tracks.length) logs.hurry();
  }
  host.orders.onChange(() => readNow(host.tracks()));

  function locate({ event, env, partial, payload: raw }: Hook): Located<Signal> {
    if (event === "extension") readNow(host.tracks(extensions.hear(raw)));
    if (!oneOf(EVENTS)(event)) return undefined;
    const folder = env.COPILOT_HOME && isAbsolute(env.COPILOT_HOME) ? env.COPILOT_HOME : defaultFolder();
    const signal = { ...parsePayload(payload, raw), event, folder };
    const { sessionId: conversation } = signal;
    // A subagent has no row: its parent's log tells what it does. A hook that is cut short loses `agentId` first.
    if (signal.agentId) return undefined;
    const isAside = partial && !filesIn(folder, host).isSession(conversation);
    return { conversation, phase: phaseOf(signal), isAside, signal };
  }

  /** After /clear the process has a new session, which fires no hook until its first prompt. */
  function heirOf({ pid, view }: Track<Conversation>) {
    const { transcript, cwd } = view().facts;
    if (!pid || !transcript) return undefined;
    const folder = folderOf(transcript);
    const isNew = (id: string) => !host.tracks(id).some((track) => track.pid === pid);
    const conversation = filesIn(folder, host).sessionsOf(pid).findLast(isNew);
    return conversation
      ? { conversation, facts: { ...factsOf(conversation, folder, cwd), startedEmpty: true } }
      : undefined;
  }

  return {
    locate,
    // What the log has from before a hook, such as a rewind, must not be taken for news of the turn that it starts.
    catchUp: (_, track) => logs.read(track),
    heirOf,
    holdsMany: true,
    roleOf: (caller) => roleBy(headlessRule, caller, host),
    follow: ({ restored }) => follow(restored, logs.close),
    pane: { dialog: { cue: CUE, find: formIn, mayShow: (conversation) => conversation.mayHaveUnseenForm() } },
    watch: logs.start,
    respond: (_, track) => readNow(track ? [track] : []),
    commands: createCommands(host, extensions),
  };
}

/** A session's start comes with its first prompt, whose own hook may be heard first. */
function phaseOf({ event }: Signal): Phase {
  if (event === "sessionEnd") return "closed";
  return event === "sessionStart" || event === "userPromptSubmitted" ? "opened" : undefined;
}

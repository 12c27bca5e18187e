import { isAbsolute } from "node:path";
import { shellCommand } from "../../../shared/text";
import type { Evidence, Facts } from "../../sessions/evidence";
import type { Session } from "../../sessions/session";
import type { Agent, Hook, Observer, ObserverContext } from "../agent";
import { createAdmission } from "../kit/admission";
import { about, rowId, toTitle } from "../kit/claims";
import { oneOf, parsePayload } from "../kit/fields";
import { headlessRule, launchRule } from "./command-line";
import { createConversation, type Conversation } from "./conversation";
import { defaultFolder, folderOf, isSession, logOf, sessionsOf } from "./files";
import { install } from "./install";
import { exchangeIn } from "./log";
import { EVENTS, payload as payloadSchema, promptOf } from "./payload";
import { watchSessions } from "./watcher";

const END = "sessionEnd hook";

export const copilot: Agent = {
  name: "copilot",
  label: "Copilot CLI",
  program: "copilot",
  testedVersions: [{ from: "1.0.102", to: "1.0.102" }],
  install,
  launchRule,
  observe,
  promptArgs: (prompt) => [`--interactive=${prompt}`],
  variables: ["COPILOT_HOME"],
  hookPrelude: `# Copilot CLI runs a project's hooks for other agents too. It gives this variable to hooks, but not to its tools.
if [ "$1" != copilot ] && [ -n "\${COPILOT_PROJECT_DIR-}" ]; then
  cat >/dev/null 2>&1; exit 0
fi`,
};

async function observe(context: ObserverContext): Promise<Observer> {
  const { sessions, report } = context;
  const admission = createAdmission(context, headlessRule);
  const conversations = new Map<string, Conversation>();
  const watcher = watchSessions(context, conversationOf);

  function conversationOf(row: string): Conversation {
    const conversation = conversations.get(row) ?? createConversation(row, sessions.get(row));
    conversations.set(row, conversation);
    return conversation;
  }

  /** After /clear the process has a new session, which fires no hook until its first prompt. It takes over the row. */
  function succession({ id: previous, facts }: Session, at: number): Evidence[] {
    const folder = facts.transcript && folderOf(facts.transcript);
    if (!folder || !facts.process) return [];
    const heir = sessionsOf(folder, facts.process.pid).findLast((id) => !sessions.get(rowId("copilot", id)));
    if (!heir) return [];
    const seen = { ...factsOf(heir, folder, facts.cwd), startedEmpty: true };
    return about(
      rowId("copilot", heir),
      [
        { type: "seen", facts: seen },
        { type: "replaces", previous },
      ],
      END,
      at,
    );
  }

  async function hook(heard: Hook): Promise<void> {
    const { event, env, at } = heard;
    if (!oneOf(EVENTS)(event)) return;
    const payload = parsePayload(payloadSchema, heard.payload);
    const row = rowId("copilot", payload.sessionId);
    const folder = env.COPILOT_HOME && isAbsolute(env.COPILOT_HOME) ? env.COPILOT_HOME : defaultFolder();
    // A subagent has no row: its parent's log tells what it does. A hook that is cut short loses `agentId` first.
    if (payload.agentId || (heard.partial && !sessions.get(row) && !isSession(folder, payload.sessionId))) return;
    if (event === "sessionEnd") {
      admission.close(row);
      const session = sessions.get(row);
      return void report([...(session ? succession(session, at) : []), ...about(row, [{ type: "ended" }], END, at)]);
    }

    const place = await admission.admit(row, heard, event === "sessionStart" ? "opened" : undefined);
    if (!place) return;
    // What the log has from before this hook, such as a rewind, must not be taken for news of the turn that it starts.
    await watcher.read(row);

    const session = sessions.get(row);
    const facts = {
      ...factsOf(payload.sessionId, folder, payload.cwd),
      ...place,
      title: session?.facts.title ?? toTitle(promptOf(payload)),
      startedEmpty: event === "sessionStart" ? payload.source === "new" : undefined,
    };
    const evidence = conversationOf(row).hook(event, payload, at);
    report([...about(row, [{ type: "seen", facts }], `${event} hook`, at), ...evidence]);
    await watcher.read(row);
    watcher.hurry();
  }

  await watcher.start();
  return {
    hook,
    activity: ({ id }) => conversations.get(id)?.activity(),
    recall: ({ facts }) => exchangeIn(facts.transcript),
    forget(session) {
      conversations.delete(session.id);
      watcher.forget(session);
    },
  };
}

const factsOf = (agentSessionId: string, folder: string, cwd?: string): Facts => ({
  agent: "copilot",
  agentSessionId,
  cwd,
  transcript: logOf(folder, agentSessionId),
  resumeCommand: shellCommand("copilot", `--resume=${agentSessionId}`),
  resumeFolder: cwd,
});

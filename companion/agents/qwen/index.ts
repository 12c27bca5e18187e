import { shellCommand } from "../../../shared/text";
import type { Claim, Facts } from "../../sessions/evidence";
import type { Agent, Hook, Observer, ObserverContext } from "../agent";
import { createAdmission } from "../kit/admission";
import { about, rowId, toTitle } from "../kit/claims";
import { oneOf, parsePayload } from "../kit/fields";
import { headlessRule, launchRule } from "./command-line";
import { createConversation, type Conversation } from "./conversation";
import { install } from "./install";
import { EVENTS, payload as payloadSchema, promptOf, type Event, type Payload } from "./payload";
import { watchTitles } from "./titles";
import { exchangeIn } from "./transcript";

export const qwen: Agent = {
  name: "qwen",
  label: "Qwen Code",
  program: "qwen",
  testedVersions: [{ from: "0.24.4", to: "0.24.4" }],
  install,
  launchRule,
  silencers: ["--bare", "--safe-mode", "QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"],
  variables: ["QWEN_HOME"],
  observe,
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
};

async function observe(context: ObserverContext): Promise<Observer> {
  const { sessions, report } = context;
  const admission = createAdmission(context, headlessRule);
  const conversations = new Map<string, Conversation>();
  const titles = watchTitles(context, (row) => !!conversations.get(row)?.hasBackgroundWork());

  /** After /clear or /resume a process has another conversation, which takes over the row of its last. */
  function succession(row: string, pid?: number): Claim[] {
    const earlier = sessions
      .all()
      .filter(({ id, facts }) => id !== row && facts.agent === "qwen" && pid && facts.process?.pid === pid);
    for (const { id } of earlier) admission.close(id);
    return earlier.map(({ id }) => ({ type: "replaces", previous: id }));
  }

  async function hook(heard: Hook): Promise<void> {
    const { event, at } = heard;
    if (!oneOf(EVENTS)(event)) return;
    const payload = parsePayload(payloadSchema, heard.payload);
    const row = rowId("qwen", payload.session_id);
    const say = (claims: Claim[]) => about(row, claims, `${event} hook`, at);
    if (event === "SessionEnd") {
      admission.close(row);
      const awaitsHeir = payload.reason === "clear" && sessions.get(row)?.facts.process;
      return void report(awaitsHeir ? [] : say([{ type: "ended" }]));
    }

    // Only the terminal interface says that it is idle.
    const isInteractive = payload.notification_type === "idle_prompt";
    const proof = event === "SessionStart" ? "opened" : isInteractive ? "interactive" : undefined;
    const place = await admission.admit(row, heard, proof);
    if (!place) return;

    const session = sessions.get(row);
    const conversation = conversations.get(row) ?? createConversation();
    conversations.set(row, conversation);
    const facts = { ...factsOf(event, payload, session?.facts), ...place };
    const claims = conversation.interpret(event, payload, session, at);
    report([
      ...say([{ type: "seen", facts }, ...(event === "SessionStart" ? succession(row, place.process?.pid) : [])]),
      // The title shows work for an instant during /clear.
      ...(claims.length || event === "SessionStart" ? titles.yieldTo(row, at) : []),
      ...say(claims),
    ]);
    titles.resume();
  }

  await titles.start();
  return {
    hook,
    activity: ({ id }) => conversations.get(id)?.activity(),
    recall: ({ facts }) => exchangeIn(facts.transcript),
    forget({ id }) {
      conversations.delete(id);
      titles.forget(id);
    },
  };
}

function factsOf(event: Event, payload: Payload, known?: Facts): Facts {
  const { session_id: agentSessionId, agent_id: subagent, cwd, source } = payload;
  const identity = { agent: "qwen", agentSessionId };
  // A subagent can have a folder and a transcript of its own.
  if (subagent) return identity;
  return {
    ...identity,
    cwd,
    transcript: payload.transcript_path,
    title: known?.title ?? toTitle(promptOf(payload)),
    startedEmpty: event === "SessionStart" ? source === "startup" || source === "clear" : undefined,
    resumeCommand: shellCommand("qwen", "--resume", agentSessionId),
    resumeFolder: cwd,
  };
}

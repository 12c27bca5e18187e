import type { Agent } from "../agent";
import { oneOf, parsePayload } from "../kit/fields";
import { roleBy } from "../kit/headless";
import type { Hook, Located, Phase } from "../observer";
import { headlessRule, launchRule } from "./command-line";
import { follow, type Conversation } from "./conversation";
import { install } from "./install";
import { EVENTS, payload, type Signal } from "./payload";
import { exchangeIn } from "./transcript";

export const qwen: Agent<Signal, Conversation> = {
  name: "qwen",
  label: "Qwen Code",
  program: "qwen",
  testedVersions: [{ from: "0.24.4", to: "0.24.4" }],
  install,
  launchRule,
  silencers: ["--bare", "--safe-mode", "QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"],
  variables: ["QWEN_HOME"],
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
  observe: (host) => ({
    locate,
    roleOf: (caller) => roleBy(headlessRule, caller, host),
    follow,
    pane: { title: (text, conversation) => conversation.stateInTitle(text), trailsHooks: true },
    commands: { read: (track) => exchangeIn(track.view().facts.transcript) },
  }),
};

function locate({ event, payload: raw }: Hook): Located<Signal> {
  if (!oneOf(EVENTS)(event)) return undefined;
  const signal = { ...parsePayload(payload, raw), event };
  // Only the terminal interface says that it is idle.
  const role = signal.notification_type === "idle_prompt" ? "terminal" : undefined;
  return { conversation: signal.session_id, phase: phaseOf(signal), role, signal };
}

function phaseOf({ event, reason }: Signal): Phase {
  if (event === "SessionEnd") return reason === "clear" ? "cleared" : "closed";
  return event === "SessionStart" ? "opened" : undefined;
}

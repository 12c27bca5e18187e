import type { Agent } from "../agent";
import { roleBy } from "../kit/headless";
import { locateBy } from "../kit/session-hooks";
import { headlessRule, launchRule } from "./command-line";
import { follow, type Conversation } from "./conversation";
import { install } from "./install";
import { EVENTS, payload, type Signal } from "./payload";
import { exchangeIn } from "./transcript";

const locate = locateBy(EVENTS, payload, { SessionStart: "opened", SessionEnd: "closed" });

export const qwen: Agent<Signal, Conversation> = {
  name: "qwen",
  label: "Qwen Code",
  program: "qwen",
  testedVersions: [{ from: "0.24.4", to: "0.24.4" }],
  install,
  launchRule,
  reportsAtStart: true,
  exchangeIn,
  silencers: ["--bare", "--safe-mode", "QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"],
  variables: ["QWEN_HOME"],
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
  planArgs: ["--approval-mode=plan"],
  observe: (host) => ({
    locate(hook) {
      const located = locate(hook);
      // Only the terminal interface says that it is idle.
      return located?.signal.notification_type === "idle_prompt" ? { ...located, role: "terminal" } : located;
    },
    roleOf: (caller) => roleBy(headlessRule, caller, host),
    follow,
    pane: { title: (text, conversation) => conversation.stateInTitle(text), trailsHooks: true },
    reportsStopping: true,
    commands: { read: (track) => exchangeIn(track.view().facts.transcript) },
  }),
};

import type { Agent } from "../agent";
import { oneOf, parsePayload } from "../kit/fields";
import { roleBy } from "../kit/headless";
import { dialogIn } from "../kit/screen-dialogs";
import type { Hook, Located, Phase } from "../observer";
import { headlessRule, launchRule } from "./command-line";
import { follow, type Conversation } from "./conversation";
import { CUE, DIALOGS } from "./dialogs";
import { install } from "./install";
import { EVENTS, payload, type Signal } from "./payload";
import { hidesTitle } from "./settings";
import { exchangeIn } from "./transcript";

export const gemini: Agent<Signal, Conversation> = {
  name: "gemini",
  label: "Gemini CLI",
  program: "gemini",
  npmPackage: "@google/gemini-cli",
  testedVersions: [{ from: "0.72.0", to: "0.72.0" }],
  install,
  launchRule,
  variables: ["GEMINI_CLI_HOME"],
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
  observe: (host) => ({
    locate,
    roleOf: (caller) => roleBy(headlessRule, caller, host),
    follow: () => follow(hidesTitle),
    pane: {
      title: (text, conversation) => conversation.stateInTitle(text),
      dialog: { cue: CUE, find: (text) => dialogIn(text, DIALOGS) },
    },
    commands: { read: (track) => exchangeIn(track.view().facts.transcript) },
  }),
};

function locate({ event, payload: raw }: Hook): Located<Signal> {
  if (!oneOf(EVENTS)(event)) return undefined;
  const signal = { ...parsePayload(payload, raw), event };
  return { conversation: signal.session_id, phase: phaseOf(signal), signal };
}

function phaseOf({ event, reason }: Signal): Phase {
  if (event === "SessionEnd") return reason === "clear" ? "cleared" : "closed";
  // /resume changes the conversation with no hook of its own, so the next prompt opens it.
  return event === "SessionStart" || event === "BeforeAgent" ? "opened" : undefined;
}

import type { Agent } from "../agent";
import { roleBy } from "../kit/headless";
import { dialogIn } from "../kit/screen-dialogs";
import { locateBy } from "../kit/session-hooks";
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
  reportsAtStart: true,
  exchangeIn,
  variables: ["GEMINI_CLI_HOME"],
  promptArgs: (prompt) => [`--prompt-interactive=${prompt}`],
  planArgs: ["--approval-mode=plan"],
  observe: (host) => ({
    // /resume changes the conversation with no hook of its own, so the next prompt opens it.
    locate: locateBy(EVENTS, payload, { SessionStart: "opened", BeforeAgent: "opened", SessionEnd: "closed" }),
    roleOf: (caller) => roleBy(headlessRule, caller, host),
    follow: () => follow((transcript) => hidesTitle(host, transcript)),
    pane: {
      title: (text, conversation) => conversation.stateInTitle(text),
      dialog: { cue: CUE, find: (text) => dialogIn(text, DIALOGS) },
    },
    shell: { before: "EXIT", after: "__code=$?; exit $__code" },
    reportsStopping: true,
    commands: { read: (track) => exchangeIn(track.view().facts.transcript) },
  }),
};

import type { Agent } from "../agent";
import { launchRule } from "./command-line";
import type { Conversation, Signal } from "./conversation";
import { install } from "./install";
import { observe } from "./observer";

export const opencode: Agent<Signal | undefined, Conversation> = {
  name: "opencode",
  label: "OpenCode",
  program: "opencode",
  testedVersions: [
    { from: "1.19.5", to: "1.19.5" },
    { from: "2.2.5", to: "2.2.5" },
  ],
  install,
  launchRule,
  silencers: ["--pure", "OPENCODE_PURE"],
  promptArgs: (prompt) => [`--prompt=${prompt}`],
  planArgs: ["--agent=plan"],
  observe,
};

import type { Agent } from "../agent";
import type { Conversation, Signal } from "./conversation";
import { install } from "./install";
import { observe } from "./observer";
import { exchangeIn } from "./transcript";

export const pi: Agent<Signal, Conversation> = {
  name: "pi",
  label: "Pi",
  program: "pi",
  testedVersions: [{ from: "1.11.0", to: "1.11.0" }],
  npmPackage: "@earendil-works/pi-coding-agent",
  install,
  // Pi overwrites its command line with its name, so its options cannot be read. A session keeps its own model.
  launchRule: { program: /^pi$/, variables: /^PI_CODING_AGENT_(SESSION_)?DIR$/ },
  variables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
  reportsAtStart: true,
  exchangeIn,
  // Pi takes an argument that starts with @ for a file, even after --.
  promptArgs: (prompt) => ["--", prompt.replace(/^@/, " @")],
  observe,
};

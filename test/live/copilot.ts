import { join } from "node:path";
import { write } from "../support/sandbox";
import { agentCommand, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./chat-api";

const READY = /\/ commands|\? help|@ files/;

/** A home in which the real Copilot CLI has Beckon's hooks and the user's `stopHook`, and talks to a scripted API. */
export async function prepareCopilot(box, { stopHook = "true", flags = [] }) {
  const cwd = prepareProject(box);
  const { url, requests } = await scriptedApi();
  Object.assign(box.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
    COPILOT_MODEL: "scripted",
  });
  write(join(box.home, ".copilot/config.json"), { trustedFolders: [cwd], banner: "never" });
  write(join(box.home, ".copilot/hooks/tests.json"), {
    version: 1,
    hooks: { agentStop: [{ type: "command", bash: stopHook }] },
  });
  await setUpBeckon(box, flags);
  return {
    cwd,
    requests,
    start: ({ args = [], ready = READY } = {}) => openAgent(box, agentCommand("copilot", args), { cwd, ready }),
  };
}

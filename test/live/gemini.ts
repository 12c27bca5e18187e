import { join } from "node:path";
import { write } from "../support/sandbox";
import { agentCommand, commandHook, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./gemini-api";

/** A home in which the real Gemini CLI has Beckon's hooks and the user's `stopHook`, and talks to a scripted API. */
export async function prepareGemini(box, { stopHook }) {
  const cwd = prepareProject(box);
  const { url } = await scriptedApi();
  Object.assign(box.env, { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url });
  write(join(box.home, ".gemini/trustedFolders.json"), { [cwd]: "TRUST_FOLDER" });
  write(join(box.home, ".gemini/settings.json"), {
    security: { auth: { selectedType: "gemini-api-key" } },
    model: { name: "gemini-2.5-flash" },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    tools: { allowed: ["write_todos"] },
    hooks: { AfterAgent: commandHook(stopHook) },
  });
  await setUpBeckon(box);
  return {
    start: ({ args = [] } = {}) => openAgent(box, agentCommand("gemini", args), { cwd, ready: "Type your message" }),
  };
}

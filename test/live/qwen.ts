import { join } from "node:path";
import { write } from "../support/sandbox";
import { agentCommand, commandHook, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./chat-api";

/** A home in which the real Qwen Code has Beckon's hooks and the user's `stopHook`, and talks to a scripted API. */
export async function prepareQwen(box, { stopHook }) {
  const cwd = prepareProject(box);
  const { url } = await scriptedApi();
  Object.assign(box.env, { OPENAI_API_KEY: DUMMY_KEY, OPENAI_BASE_URL: url, OPENAI_MODEL: "scripted" });
  write(join(box.home, ".qwen/settings.json"), {
    security: { auth: { selectedType: "openai" } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    tools: { approvalMode: "default", todoWrite: { enabled: true } },
    model: { generationConfig: { contextWindowSize: 200_000 } },
    hooks: { Stop: commandHook(stopHook) },
  });
  await setUpBeckon(box);
  return {
    start: ({ args = [] } = {}) => openAgent(box, agentCommand("qwen", args), { cwd, ready: "Type your message" }),
  };
}

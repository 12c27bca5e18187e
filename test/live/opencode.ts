import { join } from "node:path";
import { onCleanup, write } from "../support/sandbox";
import { agentCommand, agentProgram, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./chat-api";

/** The prices are in dollars for a million tokens. */
const FIGURES = { limit: { context: 128_000, output: 1000 }, cost: { input: 1, output: 0 } };

/** A home in which the real OpenCode has Beckon's plugin, and talks to a scripted API. */
export async function prepareOpenCode(box, program = "opencode", { withBeckon = true } = {}) {
  const cwd = prepareProject(box);
  const { url, requests } = await scriptedApi();
  write(join(box.home, ".config/opencode/opencode.json"), {
    model: "scripted/scripted",
    permission: { bash: "ask" },
    provider: {
      scripted: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: url, apiKey: DUMMY_KEY },
        models: { scripted: { name: "scripted", ...FIGURES }, other: { name: "Another One" } },
      },
    },
  });
  if (withBeckon) await setUpBeckon(box);
  Object.assign(box.env, {
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    npm_config_offline: "true",
  });

  // OpenCode 2's server outlives its terminals.
  if (program === "opencode2") onCleanup(() => box.exec(agentProgram(program), ["service", "stop"]));

  async function start({ args = [], open = undefined } = {}) {
    const screen = await openAgent(box, agentCommand(program, args), { cwd, ready: "ctrl+p commands", open });
    await screen.shows(/Build.* · scripted/);
    return screen;
  }
  return { start, cwd, requests };
}

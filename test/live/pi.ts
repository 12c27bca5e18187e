import { join } from "node:path";
import { sandbox, write } from "../support/sandbox";
import { agentProgram, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./chat-api";

/** Pi asks for no permission itself, so this stands for a user's extension that does. */
const GATE = `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) => {
  if (input.command?.startsWith("touch") && !(await ui.confirm("Allow this?", input.command))) return { block: true };
});`;

const READY = /\/100k/;

/** A home in which the real Pi has Beckon's extension, and talks to a scripted API. */
export async function preparePi(box = sandbox()) {
  const cwd = prepareProject(box);
  const folder = join(box.home, ".pi/agent");
  const { url, requests } = await scriptedApi();
  const models = ["scripted", "other"].map((id) => ({ id, contextWindow: 100_000 }));
  write(join(folder, "models.json"), {
    providers: { scripted: { baseUrl: url, api: "openai-completions", apiKey: DUMMY_KEY, models } },
  });
  write(join(folder, "settings.json"), { defaultProvider: "scripted", defaultModel: "scripted" });
  write(join(folder, "extensions/gate.js"), GATE);
  await setUpBeckon(box);
  box.env.PI_OFFLINE = "1";
  box.standIn("pi", `exec env -u NODE_OPTIONS ${agentProgram("node")} ${agentProgram("pi")} "$@"`);
  const start = (command = ["pi"], open = undefined) => openAgent(box, command, { cwd, ready: READY, open });
  return { box, cwd, requests, start };
}

import { cpSync, readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { buildInside } from "./build-inside.mjs";

const NOTIFIER = "node_modules/node-notifier/vendor";

/** Writes the `assets/` folder that lies beside Beckon's bundle, in the npm package and in the extension alike. */
export async function buildAssets(folder) {
  const copy = (from, to) => cpSync(from, join(folder, to), { recursive: true });
  rmSync(folder, { recursive: true, force: true });
  copy("assets", ".");
  copy(join(NOTIFIER, "mac.noindex/terminal-notifier.app"), "terminal-notifier.app");
  copy(join(NOTIFIER, "terminal-notifier-LICENSE"), "terminal-notifier-LICENSE");

  const inAgents = readdirSync("companion/agents", { recursive: true }).map((name) => join("companion/agents", name));
  for (const assets of inAgents.filter((each) => each.endsWith("/assets"))) copy(assets, relative("companion", assets));
  await buildInside(folder);
}

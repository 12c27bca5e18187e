// Bundles the code that runs inside agents. Users may inspect it there, so it is not minified.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const AGENTS = resolve("companion/agents");

/** An agent's `inside/bundles.json` names the source of each file that its installer reads with `agentAsset`. */
const entryPoints = readdirSync(AGENTS).flatMap((agent) => {
  const list = join(AGENTS, agent, "inside/bundles.json");
  const bundles = existsSync(list) ? Object.entries(JSON.parse(readFileSync(list, "utf8"))) : [];
  return bundles.map(([asset, source]) => ({ in: `${agent}/inside/${source}`, out: `${agent}/assets/${asset}` }));
});

export const buildInside = (folder) =>
  build({
    absWorkingDir: AGENTS,
    entryPoints,
    outdir: resolve(folder, "agents"),
    bundle: true,
    // An agent supplies its own modules.
    external: ["@github/*"],
    format: "esm",
    platform: "node",
    target: "es2023",
    banner: { js: "// Beckon's code for this agent, bundled from companion/agents/ in Beckon's source." },
    logLevel: "warning",
  });

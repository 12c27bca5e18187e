// Bundles the code that runs inside agents. Users may inspect it there, so it is not minified.
import { resolve } from "node:path";
import { build } from "esbuild";

/** The source of each file that an installer reads with `agentAsset`. */
const BUNDLES = {
  "claude/assets/mod": "claude/inside/mod.ts",
  "opencode/assets/beckon": "opencode/inside/server.ts",
  "opencode/assets/beckon/tui": "opencode/inside/terminal.ts",
};

export const buildInside = (folder) =>
  build({
    absWorkingDir: resolve("companion/agents"),
    entryPoints: BUNDLES,
    outdir: resolve(folder, "agents"),
    bundle: true,
    format: "esm",
    platform: "node",
    target: "es2023",
    banner: { js: "// Beckon's code for this agent, bundled from companion/agents/ in Beckon's source." },
    logLevel: "warning",
  });

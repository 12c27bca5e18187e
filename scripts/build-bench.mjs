import { build } from "esbuild";

await build({
  entryPoints: ["bench/main.ts", "bench/bare-server.ts", "bench/probe.ts"],
  outdir: "dist/bench",
  bundle: true,
  platform: "node",
  target: "node20",
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["expect", "playwright-core", "bufferutil", "utf-8-validate"],
  logLevel: "warning",
});

import { build } from "esbuild";
import "./build-alfred.mjs";
import { buildAssets } from "./build-assets.mjs";

await build({
  entryPoints: ["companion/entries/beckon.ts"],
  outdir: "dist",
  bundle: true,
  platform: "node",
  target: "node20",
  // Node reads the whole file at every start, and keeps it in memory.
  minify: true,
  lineLimit: 200,
  // The log names the functions in which a crash happened.
  keepNames: true,
  // jsonc-parser's CommonJS build loads its parts in a way that no bundler can follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // Optional add-ons of ws.
  external: ["bufferutil", "utf-8-validate"],
  logLevel: "warning",
});

await buildAssets("dist/assets");

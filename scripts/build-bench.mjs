import { build } from "esbuild";

const common = { outdir: "dist/bench", bundle: true, platform: "node", target: "node22", logLevel: "warning" };

await build({
  ...common,
  entryPoints: ["bench/main.ts", "bench/bare-server.ts", "bench/probe.ts"],
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  external: ["expect", "playwright-core", "prettier", "bufferutil", "utf-8-validate"],
});

// Whatever this loads is in the baseline too, and would flatter the ratio. So React is as Raycast runs it, and the
// stand-in's functions record nothing.
await build({
  ...common,
  entryPoints: ["bench/command-host.tsx"],
  jsx: "automatic",
  minify: true,
  define: { "process.env.NODE_ENV": '"production"' },
  banner: { js: "const jest = { fn: (work = () => {}) => work };" },
});

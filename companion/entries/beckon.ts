#!/usr/bin/env node
import { createRequire } from "node:module";

const load = createRequire(__filename);
const command = process.argv.slice(2).join();

// The companion runs all day and computes little. V8's compilers and a growing young generation would add 10 MB.
if (command === "serve") {
  const { setFlagsFromString } = load("node:v8") as typeof import("node:v8");
  setFlagsFromString("--no-opt --no-sparkplug --semi-space-growth-factor=1");
}

// These two have bundles of their own: the rest would cost the hotkey time, and the companion memory.
load(command === "next" || command === "serve" ? `./${command}.js` : "./program.js");

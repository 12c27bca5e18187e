#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// The launcher sets this for Beckon alone. An agent or a terminal that Beckon starts must not inherit it.
delete process.env.NODE_COMPILE_CACHE;

// One bundle is both the companion and the command line. Each runs only its own modules.
if (process.argv.slice(2).join() === "serve") {
  // The companion runs all day and computes little. V8's compilers and a growing young generation would add 10 MB.
  setFlagsFromString("--no-opt --no-maglev --no-sparkplug --semi-space-growth-factor=1");
  void import("./serve");
} else {
  void import("./program");
}

#!/usr/bin/env node
import { createRequire } from "node:module";

// A hotkey runs `beckon next`, and merely reading every other command would take longer than the jump.
createRequire(__filename)(process.argv.slice(2).join() === "next" ? "./next.js" : "./program.js");

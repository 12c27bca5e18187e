// `npm run bench [name...]`. It exits 1 if a target is missed. docs/performance.md gives the method.
import { cpus } from "node:os";
import { expect } from "expect";
import isolate from "../test/support/isolate.mjs";
import { cleanUp } from "../test/support/sandbox";
import { hook, next } from "./commands";
import { latency, scale } from "./events";
import { heap, idle } from "./idle";
import { turn } from "./turn";

const MEASURES = { hook, turn, latency, idle, heap, next, scale };

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

async function main(names) {
  if (names.some((name) => !(name in MEASURES))) throw new Error(`Name any of: ${Object.keys(MEASURES).join(", ")}.`);
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}\n`);
  printRow("What", "Beckon", "Baseline", "Result", "Target");
  printRow(...Array(5).fill("---"));
  for (const name of names) {
    for (const { what, own, baseline = "", result, target = "", holds } of await MEASURES[name]().finally(cleanUp)) {
      printRow(what, own, baseline, result, holds ? target : `${target}: MISSED`);
      if (!holds) process.exitCode = 1;
    }
  }
}

isolate();
Object.assign(globalThis, { expect });
process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));
main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES));

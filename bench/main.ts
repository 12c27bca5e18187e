// `npm run bench [name...]`. It exits 1 if a target is missed. docs/performance.md gives the method.
import { cpus } from "node:os";
import { expect } from "expect";
import isolate from "../test/support/isolate.mjs";
import { cleanUp } from "../test/support/sandbox";
import { diff } from "./changes";
import { hook, next } from "./commands";
import { editor } from "./editor";
import { burst, change, latency, scale } from "./events";
import { heap, idle, programs, running } from "./idle";
import { turn } from "./turn";

/** These do little but wait, so they run side by side. Any other has the machine to itself. */
const RESTFUL = { idle, running, programs };
const MEASURES = { hook, turn, next, editor, latency, scale, change, burst, heap, diff, ...RESTFUL };

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

async function main(names) {
  if (names.some((name) => !(name in MEASURES))) throw new Error(`Name any of: ${Object.keys(MEASURES).join(", ")}.`);
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}\n`);
  printRow("What", "Beckon", "Baseline", "Result", "Target");
  printRow(...Array(5).fill("---"));
  const alone = names.filter((name) => !(name in RESTFUL)).map((name) => [name]);
  for (const group of [...alone, names.filter((name) => name in RESTFUL)]) {
    const lines = await Promise.all(group.map((name) => MEASURES[name]())).finally(cleanUp);
    for (const { what, own, baseline = "", result, target = "", holds } of lines.flat()) {
      printRow(what, own, baseline, result, holds ? target : `${target}: MISSED`);
      if (!holds) process.exitCode = 1;
    }
  }
}

isolate();
Object.assign(globalThis, { expect });
process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));
main(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES));

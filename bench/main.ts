// `npm run bench -- [--record] [name...]`. docs/performance.md has the method, and the figures to compare with.
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { expect } from "expect";
import { format, resolveConfig } from "prettier";
import isolate from "../test/support/isolate.mjs";
import { cleanUp, read, ROOT, write } from "../test/support/sandbox";
import { forEachAgent } from "./agents";
import { diff } from "./changes";
import { hook, next } from "./commands";
import { dialogs } from "./dialogs";
import { editor } from "./editor";
import { burst, change, scale } from "./events";
import { heap, tasks } from "./heap";
import { idle, programs, running } from "./idle";
import { list, menu } from "./raycast";
import { faultOf, HEADINGS, recordedIn, toRow, withRecord } from "./report";
import { turn } from "./turn";

const PAGE = join(ROOT, "docs/performance.md");

/** These do little but wait, so they run side by side. Any other has the machine to itself. */
const RESTFUL = { idle, running, programs };
const MEASURES = {
  ...forEachAgent("turn", turn),
  ...forEachAgent("dialogs", dialogs),
  ...{ list, menu, hook, next, editor, diff },
  ...{ scale, change, burst, heap, tasks },
  ...RESTFUL,
};

/** Its 13,000 tasks start about 200,000 programs, so it runs only when it is named. */
const BY_NAME_ONLY = "tasks";

/** `turn` stands for `turn:codex` and all its like. */
function measuresNamed(name) {
  const found = Object.keys(MEASURES).filter((each) => each === name || each.startsWith(`${name}:`));
  if (!found.length)
    throw new Error(`There is no measure "${name}". Name any of: ${Object.keys(MEASURES).join(", ")}.`);
  return found;
}

async function record(line) {
  const options = { ...(await resolveConfig(PAGE)), filepath: PAGE };
  write(PAGE, await format(withRecord(read(PAGE), line), options));
}

/** Runs some measures side by side and prints their lines. Returns why they fail, if they do. */
async function measure(names, replacesRecords) {
  const lines = await Promise.all(names.map((name) => MEASURES[name]())).finally(cleanUp);
  const faults = [];
  for (const line of lines.flat()) {
    const recorded = recordedIn(read(PAGE), line);
    console.log(toRow([...line.cells, recorded ?? "new"]));
    if (!Number.isNaN(line.value) && (replacesRecords || !recorded)) await record(line);
    const fault = faultOf(line, read(PAGE));
    if (fault) faults.push(`"${line.what}" ${fault}`);
  }
  return faults;
}

async function main() {
  const { values, positionals } = parseArgs({ options: { record: { type: "boolean" } }, allowPositionals: true });
  const usual = Object.keys(MEASURES).filter((name) => name !== BY_NAME_ONLY);
  const names = positionals.length ? positionals.flatMap(measuresNamed) : usual;
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}\n`);
  console.log(toRow([...HEADINGS, "Record"]));
  console.log(toRow(Array(HEADINGS.length + 1).fill("---")));

  const faults = [];
  const alone = names.filter((name) => !(name in RESTFUL)).map((name) => [name]);
  for (const group of [...alone, names.filter((name) => name in RESTFUL)]) {
    const found = await measure(group, values.record);
    // Another load on the machine can spoil one measurement. Slower code spoils both.
    if (found.length) faults.push(...(await measure(group, values.record)));
  }
  for (const fault of faults) console.error(fault);
  process.exitCode = faults.length ? 1 : 0;
}

isolate();
Object.assign(globalThis, { expect });
process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));
main();

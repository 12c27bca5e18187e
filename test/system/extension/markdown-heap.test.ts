import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { ROOT, sandbox } from "../../support/sandbox";

test("the worst plans fit in a command's 100 MB of heap", async () => {
  const box = sandbox();
  const bundle = join(box.root, "safe-markdown.cjs");
  const source = join(ROOT, "extension/src/lib/safe-markdown.ts");
  await box.exec(join(ROOT, "node_modules/.bin/esbuild"), [
    source,
    "--bundle",
    "--platform=node",
    `--outfile=${bundle}`,
  ]);
  const units = [
    "`",
    "` `` ",
    "*a ",
    "*a* ",
    "- a\n",
    "-\n",
    "> ",
    "[",
    "|a",
    "a|b\n-|-\n",
    `${"|a".repeat(200)}\n${"|-".repeat(200)}\n${"a\n".repeat(200)}\n`,
  ];
  const plans = units.flatMap((unit) => [24_000, 50_000, 200_000].map((size) => unit.repeat(size / unit.length)));
  const script = `require("worker_threads").workerData.forEach(require(${JSON.stringify(bundle)}).safeMarkdown)`;
  const worker = new Worker(script, { eval: true, workerData: plans, resourceLimits: { maxOldGenerationSizeMb: 70 } });
  expect(await once(worker, "exit")).toEqual([0]);
});

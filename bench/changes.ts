import { randomBytes } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createChanges } from "../companion/changes/changes";
import { LIMITS } from "../companion/changes/limits";
import { onCleanup, sandbox, sleep, write } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { figure, ms, ratio } from "./report";
import { interleave, timed } from "./rig";

const FILES = 100_000;

export async function diff() {
  const box = sandbox();
  // A folder is waited for in a way that keeps no process alive.
  const keepAlive = setInterval(() => {}, 1000);
  onCleanup(() => clearInterval(keepAlive));
  const cwd = join(box.home, "shop");
  const fileAt = (i) => join(cwd, `package-${i % 50}/folder-${i % 5000}/file-${i}.ts`);
  const git = async (...args) => expect((await box.exec("git", args, { cwd })).code).toBe(0);
  for (let i = 0; i < FILES; i++) write(fileAt(i), `export const value = ${i % 100};\n`);
  // Git rereads every file that is as new as its index, which would flatter the ratio.
  await sleep(1100);
  await git("init", "--quiet");
  await git("add", ".");
  await git("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--quiet", "--message", "First");
  await sleep(100);

  const changes = createChanges({ onFigures() {}, log: console.error });
  changes.taskStarted("session", cwd);
  await changes.read("session", cwd);
  for (const i of [1, 2, 3]) appendFileSync(fileAt(i), "export const other = 0;\n");
  const [own, status] = await interleave(15, [
    () => timed(() => changes.read("session", cwd)),
    () => timed(() => git("status")),
  ]);
  // A diff that found nothing would be quick too.
  expect((await changes.read("session", cwd)).files.map(({ added }) => added)).toEqual([1, 1, 1]);

  const hardFile = join(cwd, "hard.txt");
  const randomLines = () => Array.from(randomBytes(LIMITS.fileLines), (byte) => `${byte % 10}\n`).join("");
  write(hardFile, randomLines());
  await sleep(100);
  changes.taskStarted("session", cwd);
  await changes.read("session", cwd);
  write(hardFile, randomLines());
  const delay = monitorEventLoopDelay();
  delay.enable();
  expect((await changes.read("session", cwd)).files).toMatchObject([{ path: "hard.txt", omitted: "too-large" }]);
  delay.disable();
  return [
    ratio("A diff of 3 files among 100,000", own, status, FIGURES.diff),
    figure("Longest stall in a diff of 20,000 random lines", delay.max / 1e6, FIGURES.diffStall, ms),
  ];
}

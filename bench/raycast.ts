import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { ROOT, sleep, write } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { ratio } from "./report";
import { built, installed, interleave, populate, serve } from "./rig";

const SESSIONS = 50;
const ROUNDS = 40;

/** Runs a command in a new worker, as Raycast does. Gives the time until it has drawn what `shows` names. */
async function timeCommand(box, file, shows) {
  const workerData = { file, shows, home: box.paths.home, assetsPath: join(ROOT, "dist/extension/assets") };
  const env = { HOME: box.home, PATH: box.env.PATH, NODE_ENV: "production" };
  const startedAt = performance.now();
  const worker = new Worker(built("command-host"), { workerData, env });
  await once(worker, "message");
  const time = performance.now() - startedAt;
  await worker.terminate();
  await sleep(50);
  return time;
}

/** A built command against one that draws an empty `root`. `shows` is an element that only a loaded command draws. */
async function compare(command, root, shows) {
  const box = await installed();
  await serve(box);
  await populate(box, SESSIONS, "idle");
  const empty = join(box.root, "empty.js");
  write(empty, `exports.default = () => require("react").createElement(require("@raycast/api").${root});`);
  return interleave(ROUNDS, [
    () => timeCommand(box, join(ROOT, "dist/extension", `${command}.js`), shows),
    () => timeCommand(box, empty, { type: root }),
  ]);
}

export async function list() {
  const lastRow = { type: "List.Item", props: { id: `claude:session-${SESSIONS - 1}` } };
  const [own, empty] = await compare("show-waiting-agents", "List", lastRow);
  return [ratio(`The list's first rows, ${SESSIONS} sessions`, own, empty, FIGURES.list)];
}

export async function menu() {
  const count = { type: "MenuBarExtra", props: { tooltip: `Beckon: 0 waiting, ${SESSIONS} unseen` } };
  const [own, empty] = await compare("agent-status", "MenuBarExtra", count);
  return [ratio("One refresh of the menu bar, the same", own, empty, FIGURES.menu)];
}

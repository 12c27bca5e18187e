import { existsSync, mkdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { sleep } from "../support/sandbox";
import { plainTerminal } from "../support/tmux";

export const DUMMY_KEY = "a-dummy-key-for-the-scripted-api";

/** A pinned agent, which may run only where there is no network. */
export function agentProgram(name) {
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Run this with `npm run test:live`.");
  const folders = process.env.BECKON_TEST_AGENTS.split(":");
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

/** An agent that starts in Node must not load the sandbox's preloads, which may tell it that it is on a Mac. */
export const agentCommand = (name, args = []) => ["env", "-u", "NODE_OPTIONS", agentProgram(name), ...args];

/** Makes the folder that agents work in, and keeps their temporary files in the sandbox. Returns that folder. */
export function prepareProject(box) {
  const cwd = join(box.home, "shop");
  // Codex makes no helper programs for a home that is inside the temporary folder.
  Object.assign(box.env, { TMPDIR: join(box.root, "tmp"), LANG: "C.UTF-8" });
  for (const folder of [cwd, box.env.TMPDIR]) mkdirSync(folder, { recursive: true });
  return cwd;
}

export async function setUpBeckon(box, flags = []) {
  expect(await box.beckon("setup", "--yes", "--no-service", ...flags)).toMatchObject({ code: 0 });
}

/** Starts an agent in a terminal, which is outside tmux unless `open` says otherwise, and waits until it is `ready`. */
export async function openAgent(box, command, { cwd, ready, open = plainTerminal }) {
  const screen = await open(box, command, { cwd });
  await screen.shows(ready, 100_000);

  async function prompt(text) {
    await screen.press("-l", text);
    await screen.shows(text);
    // An Enter that follows the text too closely is taken for part of a paste.
    await sleep(500);
    await screen.press("Enter");
  }
  return { ...screen, prompt };
}

/** A user's own hook, in the form that Claude Code gave the others. */
export const commandHook = (command) => [{ hooks: [{ type: "command", command }] }];

/** What `beckon show` gives for a session. */
export const shown = async (box, id) => JSON.parse((await box.beckon("show", id, "--json")).stdout);

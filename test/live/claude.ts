import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { write } from "../support/sandbox";
import { agentProgram, commandHook, DUMMY_KEY, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./messages-api";

/** Claude Code writes its status file in Linux's terms. */
const STATUS_AS_ON_A_MAC = `const fs = require("fs"), { readFileSync } = fs;
  fs.readFileSync = (file, ...rest) => /sessions.\\d+.json$/.test(file)
    ? readFileSync(file, ...rest).replace(/"pidDomain":"[^"]*"/, '"pidDomain":"darwin"')
    : readFileSync(file, ...rest);`;

/**
 * A home in which the real Claude Code starts with no dialog, and talks to a scripted API. `setup: null` skips setup.
 * On the macOS paths, call it before the companion starts.
 */
export async function prepareClaude(
  box,
  replies,
  { delegated = [], setup = [], signIn = "ANTHROPIC_API_KEY", thinkMs = undefined, stopHook = undefined } = {},
) {
  const cwd = prepareProject(box);
  mkdirSync(join(box.home, ".claude"), { recursive: true });
  write(join(box.home, ".claude.json"), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  });
  if (stopHook) write(join(box.home, ".claude/settings.json"), { hooks: { Stop: commandHook(stopHook) } });
  if (box.isMac) box.preload(STATUS_AS_ON_A_MAC);
  if (setup) await setUpBeckon(box, setup);
  const { url, heard, requests, searches } = await scriptedApi(replies, delegated, thinkMs);
  Object.assign(box.env, {
    [signIn]: DUMMY_KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_TMPDIR: box.root,
    XDG_RUNTIME_DIR: box.root,
    PATH: `${dirname(agentProgram("claude"))}:${box.env.PATH}`,
  });

  async function start({ mode = "default", command = ["claude"], open = undefined } = {}) {
    const screen = await openAgent(box, [...command, "--permission-mode", mode], { cwd, ready: /^❯/m, open });
    return { ...screen, heard, cwd };
  }
  return { start, heard, requests, searches, cwd };
}

export async function startClaude(box, replies, { open = undefined, ...options } = {}) {
  const { start } = await prepareClaude(box, replies, options);
  return start({ open });
}

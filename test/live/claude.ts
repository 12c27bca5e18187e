import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentProgram, prompt } from "./agent";
import { scriptedApi } from "./messages-api";

const KEY = "a-dummy-key-for-the-scripted-api";

/** A home in which the real Claude Code starts with no dialog, and talks to a scripted API. `setup: null` skips setup. */
export async function prepareClaude(
  box,
  replies,
  { delegated = [], setup = [], signIn = "ANTHROPIC_API_KEY", thinkMs = undefined } = {},
) {
  const cwd = join(box.home, "shop");
  for (const folder of [cwd, join(box.home, ".claude")]) mkdirSync(folder, { recursive: true });
  write(join(box.home, ".claude.json"), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY.slice(-20)] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  });
  if (setup) expect((await box.beckon("setup", "--yes", "--no-service", ...setup)).code).toBe(0);
  const { url, heard, requests, searches } = await scriptedApi(replies, delegated, thinkMs);
  Object.assign(box.env, {
    [signIn]: KEY,
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_TMPDIR: box.root,
    TMPDIR: box.root,
    XDG_RUNTIME_DIR: box.root,
    LANG: "C.UTF-8",
    PATH: `${dirname(agentProgram("claude"))}:${box.env.PATH}`,
  });

  async function start(mode = "default", command = ["claude"]) {
    const screen = await terminal(box, [...command, "--permission-mode", mode], { cwd });
    await screen.shows(/^❯/m, 40_000);
    return { ...screen, heard, cwd, prompt: (text) => prompt(screen, text) };
  }
  return { start, heard, requests, searches, cwd };
}

export const startClaude = async (box, replies, options = {}) => (await prepareClaude(box, replies, options)).start();

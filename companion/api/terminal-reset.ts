import { AGENTS } from "../agents/index";
import { run } from "../system/run";

const PLAIN_KEYS = "\x1b[<99u\x1b[>4;0m";
/** Saving the cursor first keeps it in place if the main screen is showing already. */
const MAIN_SCREEN = "\x1b7\x1b[?1049l";
const NO_REPORTS = [1000, 1002, 1003, 1004, 1006, 1007, 2004].map((mode) => `\x1b[?${mode}l`).join("");
const CURSOR = "\x1b[0m\x1b[?25h";

/** Each screen has its own keyboard modes. */
const RESET = PLAIN_KEYS + MAIN_SCREEN + PLAIN_KEYS + NO_REPORTS + CURSOR + "\r\n";

const leavesRaw = (agent: string) => AGENTS.find(({ name }) => name === agent)?.leavesTerminalRaw;

/** Does for an agent what it would do on quitting. Call it before the signal: afterwards the shell has the terminal. */
export async function resetTerminal(agent: string, device?: string): Promise<void> {
  if (!device || !leavesRaw(agent)) return;
  await run("/bin/sh", ["-c", /* sh */ 'stty sane <"$0" && printf %s "$1" >"$0"', device, RESET]);
}

/** Call it once the agent has gone. It hides the cursor to draw, and may have drawn since the reset. */
export async function showCursor(agent: string, device?: string): Promise<void> {
  if (!device || !leavesRaw(agent)) return;
  await run("/bin/sh", ["-c", /* sh */ '[ -c "$0" ] && printf %s "$1" >"$0"', device, CURSOR]);
}
